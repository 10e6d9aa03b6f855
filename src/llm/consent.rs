//! The hosts that the user has agreed to send data to.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use super::{Address, Endpoint};
use crate::error::{Error, Result};

#[derive(Clone, Debug, Default)]
pub struct Consent {
    hosts: BTreeSet<String>,
    /// Where a yes is remembered, one host a line.
    file: Option<PathBuf>,
}

impl Consent {
    pub fn remembered_in(file: PathBuf) -> Result<Self> {
        let listed = match fs::read_to_string(&file) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            read => read.map_err(|error| Error::file("read", &file, error))?,
        };
        Ok(Self { hosts: listed.lines().map(|host| host.trim().to_lowercase()).collect(), file: Some(file) })
    }

    /// The host to ask about before anything is sent to this endpoint.
    pub fn needed_for(&self, endpoint: &Endpoint) -> Option<String> {
        self.needed_at(&endpoint.address)
    }

    pub fn needed_at(&self, address: &Address) -> Option<String> {
        (!address.is_loopback() && !self.hosts.contains(address.host())).then(|| address.host().to_owned())
    }

    /// Fails, naming the host, if a yes is still needed.
    pub fn check_at(&self, address: &Address) -> Result<()> {
        self.needed_at(address).map_or(Ok(()), |host| {
            Err(Error::new(format!("nothing was sent: {host} is not this machine, and you have not allowed it"))
                .hint(format!("if your data may go there, pass --allow-host {host}")))
        })
    }

    /// Allows a host for this run only. It may be written with a port, or as a URL.
    pub fn allow(&mut self, host: &str) -> Result<()> {
        let address = Address::parse(&if host.contains("://") { host.to_owned() } else { format!("http://{host}") })
            .map_err(|_| Error::usage("--allow-host needs a host's name").hint("write it like models.example.org"))?;
        self.hosts.insert(address.host().to_owned());
        Ok(())
    }

    /// Allows a host from now on.
    pub fn grant(&mut self, host: &str) -> Result<()> {
        if let Some(file) = &self.file {
            let append = || {
                file.parent().map_or(Ok(()), fs::create_dir_all)?;
                let is_mid_line = fs::read(file).is_ok_and(|bytes| bytes.last().is_some_and(|&last| last != b'\n'));
                let line = format!("{}{host}\n", if is_mid_line { "\n" } else { "" });
                File::options().create(true).append(true).open(file)?.write_all(line.as_bytes())
            };
            append().map_err(|error| {
                Error::file("write", file, error).hint(format!("pass --allow-host {host} to allow it for one run"))
            })?;
        }
        self.allow(host)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn endpoint(url: &str) -> Endpoint {
        Endpoint::new(Address::parse(url).unwrap(), "m")
    }

    #[test]
    fn a_yes_is_remembered_for_that_host_alone_and_a_flag_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Consent::remembered_in(folder.path().join("new/allowed-hosts")).unwrap();
        let (asked, flagged) = (endpoint("https://a.example/v1"), endpoint("https://b.example:8443"));
        let mut consent = open();
        assert_eq!(consent.needed_for(&endpoint("http://localhost:8080")), None);
        assert_eq!(consent.needed_for(&asked).unwrap(), "a.example");
        consent.allow("B.example:8443").unwrap();
        consent.grant("a.example").unwrap();
        assert_eq!((consent.needed_for(&asked), consent.needed_for(&flagged)), (None, None));
        assert_eq!((open().needed_for(&asked), open().needed_for(&flagged)), (None, Some("b.example".into())));
        assert!(open().needed_for(&endpoint("https://sub.a.example")).is_some());
    }

    #[test]
    fn there_is_no_client_without_consent() {
        let refused = crate::llm::Client::new(&endpoint("https://a.example"), &Consent::default()).unwrap_err();
        assert!(refused.hint.unwrap().ends_with("--allow-host a.example"));
    }
}
