//! A connection URL as libpq reads it. No message repeats any of it, as a mistyped password can be anywhere in it.
//!
//! The `postgres` crate's parser knows neither the verifying SSL modes nor which settings were left out.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;

use crate::error::{Error, Result};

/// Each parameter, and the variable that stands in for it.
pub const PARAMETERS: [(&str, &str); 15] = [
    ("host", "PGHOST"),
    ("hostaddr", "PGHOSTADDR"),
    ("port", "PGPORT"),
    ("dbname", "PGDATABASE"),
    ("user", "PGUSER"),
    ("password", "PGPASSWORD"),
    ("passfile", "PGPASSFILE"),
    ("sslmode", "PGSSLMODE"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslcert", "PGSSLCERT"),
    ("sslkey", "PGSSLKEY"),
    ("channel_binding", "PGCHANNELBINDING"),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
    ("options", "PGOPTIONS"),
    ("application_name", "PGAPPNAME"),
];

fn malformed(why: &str) -> Error {
    Error::usage(format!("the database's URL {why}"))
        .hint("write it like postgres://ana@db.example.org/reviews, and put a password in PGPASSWORD or ~/.pgpass")
}

/// The parameters that the URL gives a value.
pub fn parse(url: &str) -> Result<BTreeMap<&'static str, String>> {
    let rest = ["postgres://", "postgresql://"].iter().find_map(|scheme| url.trim().strip_prefix(scheme));
    let rest = rest.ok_or_else(|| malformed("does not start with postgres://"))?;
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (authority, database) = rest.split_once('/').unwrap_or((rest, ""));
    if database.contains('@') {
        return Err(malformed("has an @ after a /; in a password, / is written %2F"));
    }
    let (login, servers) = authority.rsplit_once('@').unwrap_or(("", authority));
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let (hosts, ports): (Vec<_>, Vec<_>) = servers.split(',').map(host_and_port).unzip();
    let (hosts, ports) = (hosts.join(","), ports.join(","));
    let ports = if ports.trim_matches(',').is_empty() { "" } else { &ports };
    let mut given =
        vec![("user", user), ("password", password), ("host", &hosts), ("port", ports), ("dbname", database)];
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let (name, value) = pair.split_once('=').ok_or_else(|| malformed("has a parameter without a value"))?;
        let names = PARAMETERS.map(|(name, _)| name);
        let unknown = || malformed("has an unknown parameter").hint(format!("choose from {}", names.join(", ")));
        given.push((names.into_iter().find(|known| *known == name).ok_or_else(unknown)?, value));
    }
    let decoded = |(name, value)| match percent_decode_str(value).decode_utf8() {
        Ok(value) => Ok((name, value.into_owned())),
        Err(_) => Err(malformed("has a % that stands for no text; % itself is written %25")),
    };
    given.into_iter().filter(|(_, value)| !value.is_empty()).map(decoded).collect()
}

fn host_and_port(server: &str) -> (&str, &str) {
    match server.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((address, rest)) => (address, rest.strip_prefix(':').unwrap_or(rest)),
        None => server.split_once(':').unwrap_or((server, "")),
    }
}
