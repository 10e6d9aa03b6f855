use std::fs::{self, Permissions};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;

use super::{Database, reviewer, rows};
use crate::support::Sandbox;

fn ana() -> Sandbox {
    let sandbox = reviewer("ana", "a.csv", &rows(1..4));
    sandbox.run("accept a.csv --where id=1");
    sandbox
}

/// A port of our own, at which nobody answers.
fn silent_port() -> (TcpListener, u16) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    (listener, port)
}

#[test]
fn no_host_is_contacted_until_all_are_allowed() {
    let (mut sandbox, (listener, port)) = (ana(), silent_port());
    // Should the guard fail, the missing file still stops the sync before any lookup or connection.
    sandbox.set_env("PGSSLMODE", "verify-full").set_env("PGSSLROOTCERT", "missing.crt");
    let both = format!("sync a.csv postgres://127.0.0.1:{port},db.invalid/x");
    sandbox.try_run(&both).exits(1).says("nothing was sent: db.invalid").says("--allow-host db.invalid");
    sandbox.try_run(&format!("{both} --allow-host other.invalid")).exits(1).says("nothing was sent");
    sandbox.try_run(&format!("{both} --allow-host db.invalid")).exits(1).says("cannot read missing.crt");
    sandbox.open(&both).answer("text from your data to db.invalid", "n").wait_for("nothing was sent");
    sandbox.open(&both).answer("[y/N]", "y").wait_for("cannot read missing.crt");
    sandbox.try_run(&both).exits(1).says("cannot read missing.crt");
    assert!(listener.accept().is_err());
}

#[test]
fn a_silent_server_is_given_up_on_and_the_password_is_not_shown() {
    let (mut sandbox, (_listener, port)) = (ana(), silent_port());
    sandbox.set_env("PGCONNECT_TIMEOUT", "1");
    let outcome = sandbox.try_run(&format!("sync a.csv postgres://ana:sesame@127.0.0.1:{port}/x")).exits(1);
    assert!(!outcome.says("did not answer").stderr.contains("sesame"));
    let no_socket = format!("sync a.csv postgres:///x?host={}", sandbox.path("").display());
    sandbox.try_run(&no_socket).exits(1).says("cannot connect").says("server is running");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_password_comes_from_the_url_the_variable_or_the_file_and_is_kept_nowhere() {
    let (mut sandbox, database) = (ana(), Database::new());
    let sync = |login| format!("sync a.csv {}", database.url_for(login));
    sandbox.try_run(&sync("member")).exits(1).says("password missing").says("PGPASSWORD");
    let wrong = sandbox.try_run(&sync("member:shut-sesame")).exits(1).says("password authentication failed");
    assert!(!wrong.stderr.contains("sesame"));
    assert!(!sandbox.run(&sync("member:open%3Asesame")).says("sent ana's").stderr.contains("sesame"));
    assert!(!String::from_utf8_lossy(&fs::read(sandbox.path("a.csv.curate")).unwrap()).contains("sesame"));

    let file = sandbox.path("../home/.pgpass");
    fs::write(&file, format!("127.0.0.1:{}:*:member:open\\:sesame\n", database.port)).unwrap();
    fs::set_permissions(&file, Permissions::from_mode(0o644)).unwrap();
    sandbox.try_run(&sync("member")).exits(1).says("chmod 600");
    fs::set_permissions(&file, Permissions::from_mode(0o600)).unwrap();
    sandbox.run(&sync("member"));

    sandbox.set_env("PGPASSFILE", "none").set_env("PGPASSWORD", "open:sesame").set_env("PGUSER", "member");
    sandbox.set_env("PGHOST", "127.0.0.1").set_env("PGPORT", &database.port).set_env("PGDATABASE", &database.name);
    sandbox.run("sync a.csv postgres://").says("synced with");
    sandbox.try_run("sync a.csv postgres:///nowhere").exits(1).says("does not exist").says("createdb");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn only_the_first_sync_needs_the_right_to_make_tables() {
    let (sandbox, database) = (ana(), Database::new());
    let as_guest = format!("sync a.csv {}", database.url_for("guest:open%3Asesame"));
    database.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC");
    sandbox.try_run(&as_guest).exits(1).says("permission denied").says("CREATE");
    sandbox.run(&format!("sync a.csv {}", database.url()));
    database.execute("GRANT SELECT, INSERT, UPDATE, DELETE ON curate_datasets, curate_sheets TO guest");
    sandbox.run("accept a.csv --where id=2");
    sandbox.run(&as_guest).says("sent ana's answers to 2 items");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_ssl_mode_encrypts_and_verifies_as_in_libpq() {
    let (sandbox, database) = (ana(), Database::new());
    let Database { folder, port, name } = &database;
    // The server lets `encrypted` in only with TLS and `plain` only without. Its certificate is for localhost.
    for (user, host, parameters, refusal) in [
        ("plain", "localhost", "sslmode=disable", None),
        ("encrypted", "localhost", "sslmode=disable", Some("no encryption")),
        ("plain", "localhost", "sslmode=allow", None),
        ("encrypted", "localhost", "sslmode=allow", None),
        ("plain", "localhost", "", None),
        ("encrypted", "localhost", "", None),
        ("plain", "localhost", "sslmode=require", Some("pg_hba.conf")),
        ("encrypted", "localhost", "sslmode=require", None),
        ("encrypted", "localhost", "sslmode=require&sslrootcert=@/stranger.crt", Some("certificate")),
        ("encrypted", "127.0.0.1", "sslmode=verify-ca&sslrootcert=@/authority.crt", None),
        ("encrypted", "localhost", "sslmode=verify-ca&sslrootcert=@/stranger.crt", Some("certificate")),
        ("encrypted", "localhost", "sslmode=verify-full&sslrootcert=@/authority.crt", None),
        ("encrypted", "127.0.0.1", "sslmode=verify-full&sslrootcert=@/authority.crt", Some("not valid for name")),
        ("encrypted", "localhost", "sslrootcert=system", Some("certificate")),
        ("certified", "localhost", "sslmode=require", Some("certificate")),
        ("certified", "localhost", "sslcert=@/certified.crt&sslkey=@/certified.key", None),
    ] {
        let parameters = parameters.replace('@', folder);
        let url = format!("postgres://{user}@{host}:{port}/{name}?hostaddr=127.0.0.1&{parameters}");
        let outcome = sandbox.try_run(&format!("sync a.csv {url}"));
        assert_eq!(outcome.code, Some(refusal.is_some().into()), "{url}: {outcome:?}");
        outcome.says(refusal.unwrap_or("on the server"));
    }
}
