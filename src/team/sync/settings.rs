//! Where to connect and how, by libpq's rules: the URL, then the variables, then the defaults.

use std::collections::BTreeMap;
use std::fmt;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use postgres::config::ChannelBinding;

use super::tls::{Mode, Tls};
use super::{password_file, url};
use crate::error::{Error, Result};
use crate::llm::Address;

const DEFAULT_PORT: u16 = 5432;
const DEFAULT_TIMEOUT: i64 = 30;
/// Debian's and Red Hat's folder, then PostgreSQL's own.
const SOCKET_FOLDERS: [&str; 2] = ["/var/run/postgresql", "/tmp"];
/// To ignore one of these would reach another server than meant, or trust it more.
const UNSUPPORTED: [&str; 5] = ["PGSERVICE", "PGSSLCRL", "PGSSLCRLDIR", "PGREQUIREAUTH", "PGREQUIREPEER"];

/// Holds a password, so it has no `Debug`.
pub struct Settings {
    pub(super) hosts: Vec<Host>,
    pub(super) user: String,
    pub(super) database: String,
    pub(super) tls: Tls,
    /// For each host.
    pub(super) timeout: Option<Duration>,
    common: postgres::Config,
    password: Option<String>,
    /// Its contents, or why it cannot be used.
    pub(super) password_file: Result<String>,
}

pub(super) struct Host {
    /// What the certificate and the password file call it, or the folder of a socket.
    name: String,
    /// What is contacted. `None` for a socket.
    pub address: Option<Address>,
    port: u16,
}

impl Settings {
    /// Contacts nothing, and looks up no name.
    pub fn new(url: &str, variable: &dyn Fn(&str) -> Option<String>, home: Option<&Path>) -> Result<Self> {
        let mut given = url::parse(url)?;
        if let Some(name) = UNSUPPORTED.iter().find(|name| variable(name).is_some()) {
            return Err(Error::usage(format!("{name} is set, and curate does not support it")).hint("unset it"));
        }
        for (name, stand_in) in url::PARAMETERS {
            if let Some(value) = variable(stand_in) {
                given.entry(name).or_insert(value);
            }
        }
        let get = |name: &str| given.get(name).map(String::as_str);
        let user = get("user").map(str::to_owned).or_else(|| whoami::username().ok());
        let user = user.ok_or_else(|| Error::usage("no database user is named").hint("set PGUSER"))?;
        let database = get("dbname").unwrap_or(&user).to_owned();
        let seconds = get("connect_timeout").map_or(Ok(DEFAULT_TIMEOUT), |seconds| seconds.trim().parse());
        let seconds = seconds.map_err(|_| invalid("connect_timeout", "a whole number of seconds"))?;
        let mut common = postgres::Config::new();
        common.user(&user).dbname(&database).application_name(get("application_name").unwrap_or("curate"));
        common.keepalives_idle(Duration::from_secs(30)).keepalives_interval(Duration::from_secs(10));
        get("options").into_iter().for_each(|options| _ = common.options(options));
        common.channel_binding(match get("channel_binding") {
            None | Some("prefer") => ChannelBinding::Prefer,
            Some("disable") => ChannelBinding::Disable,
            Some("require") => ChannelBinding::Require,
            Some(_) => return Err(invalid("channel_binding", "disable, prefer or require")),
        });
        let password_file = get("passfile").map(PathBuf::from).or_else(|| Some(home?.join(".pgpass")));
        Ok(Self {
            hosts: hosts(&given)?,
            tls: Tls::new(&given, home)?,
            timeout: (seconds > 0).then(|| Duration::from_secs(seconds.unsigned_abs())),
            password: get("password").map(str::to_owned),
            password_file: password_file.map_or(Ok(String::new()), |path| password_file::read(&path)),
            user,
            database,
            common,
        })
    }

    /// Every host that may be contacted over the network.
    pub fn addresses(&self) -> impl Iterator<Item = &Address> {
        self.hosts.iter().filter_map(|host| host.address.as_ref())
    }

    pub fn is_surely_encrypted(&self) -> bool {
        self.tls.mode >= Mode::Require
    }

    pub(super) fn config(&self, host: &Host) -> postgres::Config {
        let mut config = self.common.clone();
        config.port(host.port);
        // A name is looked up in the very form that was allowed.
        match host.address.as_ref().map(|address| (address.host(), address.host().trim_matches(['[', ']']).parse())) {
            Some((_, Ok(ip))) => config.host(&host.name).hostaddr(ip),
            Some((name, Err(_))) => config.host(name),
            None => config.host(&host.name),
        };
        let name = if SOCKET_FOLDERS.contains(&&*host.name) { "localhost" } else { &host.name };
        let wanted = [name, &host.port.to_string(), &self.database, &self.user];
        let listed = || password_file::find(self.password_file.as_ref().ok()?, wanted);
        self.password.clone().or_else(listed).into_iter().for_each(|password| _ = config.password(password));
        config
    }
}

pub(super) fn invalid(name: &str, wanted: &str) -> Error {
    let variable = url::PARAMETERS.iter().find(|(known, _)| *known == name).map_or("", |(_, variable)| variable);
    Error::usage(format!("the database's {name} must be {wanted}")).hint(format!("correct it in the URL or {variable}"))
}

fn hosts(given: &BTreeMap<&str, String>) -> Result<Vec<Host>> {
    let list = |name| Vec::from_iter(given.get(name).into_iter().flat_map(|list| list.split(',')).map(str::trim));
    let (names, ips, ports) = (list("host"), list("hostaddr"), list("port"));
    let count = names.len().max(ips.len()).max(1);
    if !names.is_empty() && !ips.is_empty() && names.len() != ips.len() {
        return Err(invalid("hostaddr", "one address for each host"));
    }
    if ports.len() > 1 && ports.len() != count {
        return Err(invalid("port", "one number, or one for each host"));
    }
    let host = |at: usize| {
        let [name, ip, port] = [names.get(at), ips.get(at), ports.get(at).or(ports.first())]
            .map(|value| value.copied().filter(|value| !value.is_empty()));
        let port = port.map_or(Ok(DEFAULT_PORT), str::parse).map_err(|_| invalid("port", "a number up to 65535"))?;
        if ip.is_some_and(|ip| ip.parse::<IpAddr>().is_err()) {
            return Err(invalid("hostaddr", "an IP address"));
        }
        let is_served = |folder: &&str| Path::new(folder).join(format!(".s.PGSQL.{port}")).exists();
        let name = name.or(ip).or_else(|| SOCKET_FOLDERS.into_iter().find(is_served)).unwrap_or(SOCKET_FOLDERS[0]);
        let contacted = ip.or(Some(name).filter(|name| !(cfg!(unix) && name.starts_with('/'))));
        Ok(Host { name: name.to_owned(), address: contacted.map(address).transpose()?, port })
    };
    (0..count).map(host).collect()
}

fn address(host: &str) -> Result<Address> {
    let is_plain = host.chars().all(|character| character.is_alphanumeric() || ".-_:".contains(character));
    let url = if host.contains(':') { format!("http://[{host}]") } else { format!("http://{host}") };
    let address = Address::parse(&url).ok().filter(|_| is_plain);
    address.ok_or_else(|| invalid("host", "a name, an IP address or the folder of a socket"))
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.address {
            Some(address) => write!(f, "{}:{}", address.host(), self.port),
            None => write!(f, "{}/.s.PGSQL.{}", self.name, self.port),
        }
    }
}

#[cfg(test)]
mod tests;
