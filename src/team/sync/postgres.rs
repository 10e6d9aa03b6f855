//! PostgreSQL as the server. A sync is one transaction, so one that is cut off leaves nothing behind.

use std::sync::mpsc;
use std::time::Duration;

use postgres::config::SslMode;
use postgres::error::SqlState;
use postgres::types::{ToSql, Type};
use postgres::{Client, Row};

use super::settings::Host;
use super::tls::Mode;
use super::{Entry, Known, Server, Settings, failure};
use crate::error::{Error, Result};
use crate::llm::Consent;

/// Clients take turns, also at making the tables. The lock's number spells "curate". One whose network has gone
/// loses its turn.
const BEGIN: &str = "
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '2min';
    SET LOCAL lock_timeout = '5min';
    SELECT pg_advisory_xact_lock(x'637572617465'::bigint)";

const TABLES: &str = "
    CREATE TABLE IF NOT EXISTS curate_datasets (name text PRIMARY KEY, sample bigint[] NOT NULL);
    CREATE TABLE IF NOT EXISTS curate_sheets (
        dataset text REFERENCES curate_datasets ON DELETE CASCADE ON UPDATE CASCADE,
        id bigint,
        reviewer text NOT NULL,
        format integer NOT NULL,
        edition bytea NOT NULL,
        checksum bigint NOT NULL,
        body bytea NOT NULL,
        PRIMARY KEY (dataset, id)
    )";

pub struct Postgres(Client);

impl Postgres {
    /// Tries each host in turn, but none unless all are allowed.
    pub fn connect(settings: &Settings, consent: &Consent) -> Result<Self> {
        settings.addresses().try_for_each(|address| consent.check_at(address))?;
        let mut client = Err(Error::usage("no host is named"));
        for host in &settings.hosts {
            client = client.or_else(|_| reach(settings, host));
        }
        let mut server = Self(client?);
        server.0.batch_execute(BEGIN).map_err(failure::syncing)?;
        // Even IF NOT EXISTS needs the right to create, which most of a team may lack.
        if !server.query("SELECT 1 WHERE to_regclass('curate_sheets') IS NULL", &[], |_| Ok(()))?.is_empty() {
            server.0.batch_execute(TABLES).map_err(failure::syncing)?;
        }
        Ok(server)
    }

    /// One round trip, with no prepared statement for a connection pool to lose.
    fn query<T>(
        &mut self,
        sql: &str,
        values: &[(&(dyn ToSql + Sync), Type)],
        read: impl Fn(&Row) -> Result<T, postgres::Error>,
    ) -> Result<Vec<T>> {
        self.0.query_typed(sql, values).and_then(|rows| rows.iter().map(read).collect()).map_err(failure::syncing)
    }

    fn execute(&mut self, sql: &str, values: &[(&(dyn ToSql + Sync), Type)]) -> Result<()> {
        self.query(sql, values, |_| Ok(())).map(drop)
    }
}

fn reach(settings: &Settings, host: &Host) -> Result<Client> {
    let (first, second) = match host.address.as_ref().map_or(Mode::Disable, |_| settings.tls.mode) {
        Mode::Disable => (SslMode::Disable, None),
        Mode::Allow => (SslMode::Disable, Some(SslMode::Require)),
        Mode::Prefer => (SslMode::Prefer, Some(SslMode::Disable)),
        Mode::Require | Mode::VerifyCa | Mode::VerifyFull => (SslMode::Require, None),
    };
    let (mut config, tls) = (settings.config(host), settings.tls.connector()?);
    let (sender, outcome) = mpsc::channel();
    // The crate's own timeout covers neither the lookup nor a server that accepts and stays silent.
    std::thread::spawn(move || {
        let is_wrong_way = |error: &postgres::Error| {
            failure::is_about_tls(error) || error.code() == Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION)
        };
        let client = config.ssl_mode(first).connect(tls.clone()).or_else(|error| match second {
            Some(second) if is_wrong_way(&error) => {
                config.ssl_mode(second).connect(tls).map_err(|next| if is_wrong_way(&next) { error } else { next })
            }
            _ => Err(error),
        });
        sender.send(client).ok();
    });
    let silent = |_| {
        Error::new(format!("cannot connect to {host}: it did not answer in time"))
            .hint("check the host and port, or raise PGCONNECT_TIMEOUT")
    };
    let outcome = outcome.recv_timeout(settings.timeout.unwrap_or(Duration::MAX)).map_err(silent)?;
    outcome.map_err(|error| failure::connecting(&error, settings, host))
}

impl Server for Postgres {
    fn datasets(&mut self) -> Result<Vec<Known>> {
        let sql = "SELECT name, sample FROM curate_datasets ORDER BY name";
        self.query(sql, &[], |row| Ok(Known { name: row.try_get(0)?, sample: row.try_get(1)? }))
    }

    fn entries(&mut self, dataset: &str) -> Result<Vec<Entry>> {
        let sql = "SELECT id, reviewer, format, edition, checksum FROM curate_sheets WHERE dataset = $1 ORDER BY 2, 1";
        self.query(sql, &[(&dataset, Type::TEXT)], |row| {
            Ok(Entry {
                id: row.try_get(0)?,
                reviewer: row.try_get(1)?,
                format: row.try_get(2)?,
                edition: row.try_get(3)?,
                checksum: row.try_get(4)?,
            })
        })
    }

    fn body(&mut self, dataset: &str, id: i64) -> Result<Vec<u8>> {
        let sql = "SELECT body FROM curate_sheets WHERE dataset = $1 AND id = $2";
        Ok(self
            .query(sql, &[(&dataset, Type::TEXT), (&id, Type::INT8)], |row| row.try_get(0))?
            .pop()
            .unwrap_or_default())
    }

    fn put_dataset(&mut self, dataset: &Known) -> Result<()> {
        let sql = "INSERT INTO curate_datasets VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET sample = $2";
        self.execute(sql, &[(&dataset.name, Type::TEXT), (&dataset.sample, Type::INT8_ARRAY)])
    }

    fn put(&mut self, dataset: &str, entry: &Entry, body: &[u8]) -> Result<()> {
        self.execute(
            "INSERT INTO curate_sheets VALUES ($1, $2, $3, $4, $5, $6, $7)
             ON CONFLICT (dataset, id) DO UPDATE SET format = $4, checksum = $6, body = $7",
            &[
                (&dataset, Type::TEXT),
                (&entry.id, Type::INT8),
                (&entry.reviewer, Type::TEXT),
                (&entry.format, Type::INT4),
                (&entry.edition, Type::BYTEA),
                (&entry.checksum, Type::INT8),
                (&body, Type::BYTEA),
            ],
        )
    }

    fn delete(&mut self, dataset: &str, id: i64) -> Result<()> {
        let sql = "DELETE FROM curate_sheets WHERE dataset = $1 AND id = $2";
        self.execute(sql, &[(&dataset, Type::TEXT), (&id, Type::INT8)])
    }

    fn finish(mut self) -> Result<()> {
        self.0.batch_execute("COMMIT").map_err(failure::syncing)
    }
}
