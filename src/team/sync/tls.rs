//! libpq's SSL modes, on rustls.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::settings::invalid;
use crate::error::{Error, Result};

/// From the least strict to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Mode {
    Disable,
    Allow,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

pub struct Tls {
    pub mode: Mode,
    /// `None` stands for the system's.
    roots: Option<PathBuf>,
    certificate: Option<PathBuf>,
    key: Option<PathBuf>,
}

impl Tls {
    pub fn new(given: &BTreeMap<&str, String>, home: Option<&Path>) -> Result<Self> {
        let file = |name: &str, usual: &str| {
            let usual = || Some(home?.join(".postgresql").join(usual)).filter(|path| path.exists());
            given.get(name).map(PathBuf::from).or_else(usual)
        };
        let is_system = given.get("sslrootcert").is_some_and(|roots| roots == "system");
        let roots = file("sslrootcert", "root.crt").filter(|_| !is_system);
        let mode = given.get("sslmode").map(|mode| clap::ValueEnum::from_str(mode.trim(), true)).transpose();
        let mode = mode.map_err(|_| invalid("sslmode", "disable, allow, prefer, require, verify-ca or verify-full"))?;
        let mode = match mode {
            None | Some(Mode::VerifyFull) if is_system => Mode::VerifyFull,
            // Anyone can get a certificate from a public authority, so only the name on it proves anything.
            Some(_) if is_system => return Err(invalid("sslmode", "verify-full with sslrootcert=system")),
            Some(Mode::VerifyCa) if roots.is_none() => return Err(invalid("sslrootcert", "given for verify-ca")),
            Some(Mode::Require) if roots.is_some() => Mode::VerifyCa,
            mode => mode.unwrap_or(Mode::Prefer),
        };
        Ok(Self { mode, roots, certificate: file("sslcert", "postgresql.crt"), key: file("sslkey", "postgresql.key") })
    }

    pub fn connector(&self) -> Result<MakeRustlsConnect> {
        #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds far faster than aws-lc")]
        let provider = Arc::new(crypto::ring::default_provider());
        let trusted = match &self.roots {
            _ if self.mode < Mode::VerifyCa => Vec::new(),
            Some(path) => certificates(path)?,
            None => rustls_native_certs::load_native_certs().certs,
        };
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(trusted.iter().cloned());
        let verifier =
            Verifier { mode: self.mode, trusted, roots, algorithms: provider.signature_verification_algorithms };
        let unusable = |error| Error::new(format!("cannot set up TLS: {error}")).hint("check PGSSLCERT and PGSSLKEY");
        let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
        let builder = builder.map_err(unusable)?.dangerous().with_custom_certificate_verifier(Arc::new(verifier));
        Ok(MakeRustlsConnect::new(match self.certificate.as_ref().zip(self.key.as_ref()) {
            Some((certificate, key)) if self.mode != Mode::Disable => {
                let key = PrivateKeyDer::from_pem_slice(&read(key)?).map_err(|_| lacks(key, "unencrypted key"))?;
                builder.with_client_auth_cert(certificates(certificate)?, key).map_err(unusable)?
            }
            _ => builder.with_no_client_auth(),
        }))
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| Error::file("read", path, error))
}

fn lacks(path: &Path, what: &str) -> Error {
    Error::new(format!("{} holds no {what}", path.display())).hint("it must be a PEM file, with a -----BEGIN line")
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let all = Vec::from_iter(CertificateDer::pem_slice_iter(&read(path)?).flatten());
    if all.is_empty() { Err(lacks(path, "certificate")) } else { Ok(all) }
}

#[derive(Debug)]
struct Verifier {
    mode: Mode,
    trusted: Vec<CertificateDer<'static>>,
    roots: RootCertStore,
    algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if self.mode >= Mode::VerifyCa {
            let parsed = ParsedCertificate::try_from(certificate)?;
            let is_trusted = self.trusted.iter().any(|trusted| trusted == certificate);
            match verify_server_cert_signed_by_trust_anchor(
                &parsed,
                &self.roots,
                intermediates,
                now,
                self.algorithms.all,
            ) {
                // A self-signed certificate is its own authority, which rustls alone refuses in a server.
                Err(rustls::Error::InvalidCertificate(CertificateError::Other(_))) if is_trusted => {}
                outcome => outcome?,
            }
            if self.mode == Mode::VerifyFull {
                verify_server_name(&parsed, name)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
