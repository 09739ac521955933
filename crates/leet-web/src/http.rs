//! How LEET itself makes a request: straight to the address that it was given, and trusting what the system does.

use ureq::config::{Config, ConfigBuilder};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

pub fn http_settings() -> ConfigBuilder<AgentScope> {
    // A program that uses the library may have chosen a provider already.
    #[expect(deprecated, reason = "the other provider does not build with every C compiler")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let roots = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    Config::builder().tls_config(roots).proxy(None).max_redirects(0)
}
