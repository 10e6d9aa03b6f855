//! `curate sync`. The ignored tests need a server: `.ci/with-postgres cargo test --test it syncing -- --ignored`.

mod connecting;
mod exchanging;

use postgres::{Client, NoTls};

use crate::support::Sandbox;

/// A new, empty database in the cluster that `.ci/with-postgres` started.
struct Database {
    folder: String,
    port: String,
    name: String,
}

impl Database {
    fn new() -> Self {
        let variable = |name| std::env::var(name).expect("run this through .ci/with-postgres");
        let (folder, port) = (variable("CURATE_POSTGRES"), variable("CURATE_POSTGRES_PORT"));
        let (first, name) = (Self { folder, port, name: "postgres".into() }, format!("test_{}", fastrand::u64(..)));
        first.execute(&format!("CREATE DATABASE {name}"));
        Self { name, ..first }
    }

    /// Through the Unix socket, as its owner.
    fn url(&self) -> String {
        format!("postgres://postgres@{}:{}/{}", self.folder.replace('/', "%2F"), self.port, self.name)
    }

    fn url_for(&self, login: &str) -> String {
        format!("postgres://{login}@127.0.0.1:{}/{}", self.port, self.name)
    }

    fn client(&self) -> Client {
        Client::connect(&self.url(), NoTls).unwrap()
    }

    fn execute(&self, sql: &str) {
        self.client().batch_execute(sql).unwrap();
    }

    fn count(&self, what: &str) -> i64 {
        self.client().query_one(&format!("SELECT count(*) FROM {what}"), &[]).unwrap().get(0)
    }

    /// Everything in both tables, with the sheets unpacked.
    fn contents(&self) -> String {
        let sql = "SELECT d::text || s::text, edition || body, body FROM curate_datasets d
                   LEFT JOIN curate_sheets s ON name = dataset ORDER BY 1";
        let text = |row: &postgres::Row| {
            let unpacked = zstd::decode_all(row.get::<_, &[u8]>(2)).unwrap_or_default();
            row.get::<_, String>(0) + &String::from_utf8_lossy(&[row.get(1), &unpacked[..]].concat())
        };
        self.client().query(sql, &[]).unwrap().iter().map(text).collect()
    }
}

/// Someone with a copy of the data on a machine of their own.
fn reviewer(name: &str, file: &str, rows: &str) -> Sandbox {
    let mut sandbox = Sandbox::with(file, rows);
    sandbox.set_env("CURATE_REVIEWER", name);
    sandbox
}

fn rows(ids: impl Iterator<Item = usize>) -> String {
    ids.fold("id,instruction,solution\n".into(), |rows, id| format!("{rows}{id},Q{id},A{id}\n"))
}
