use percent_encoding::percent_decode_str;
use url::{Position, Url};

/// The address that a script's own are relative to.
#[derive(Clone, Debug)]
pub struct Base(Url);

impl Base {
    /// The variable that stands for a password in the address.
    pub(crate) const PASSWORD: &str = "ADDRESS_PASSWORD";

    /// Reads an address as people type one, with `http://` understood.
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let whole = if text.contains("://") { text.to_owned() } else { format!("http://{text}") };
        match Url::parse(&whole) {
            _ if text.starts_with(['/', '.']) => Err("it has no host".to_owned()),
            Ok(url) if matches!(url.scheme(), "http" | "https" | "file") => Ok(Self(url)),
            Ok(_) => Err("it does not start with http://, https:// or file://".to_owned()),
            Err(error) => Err(error.to_string()),
        }
    }

    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }

    pub fn without_login(&self) -> String {
        let mut url = self.0.clone();
        let _ = (url.set_username(""), url.set_password(None));
        url.into()
    }

    /// The name and password that stand before its host.
    pub(crate) fn account(&self) -> Option<(String, String)> {
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        Some((decoded(self.0.username()), decoded(self.0.password()?)))
    }

    /// The origin or, for a file, its folder.
    pub fn root(&self) -> String {
        match self.0.join(".") {
            Ok(folder) if folder.scheme() == "file" => folder.into(),
            _ => self.0.origin().ascii_serialization(),
        }
    }

    /// Resolves as a link on the base's page would.
    pub(crate) fn resolve(&self, address: &str) -> Result<String, url::ParseError> {
        Url::parse(&self.without_login())?.join(address).map(String::from)
    }

    /// The address as a script writes it: whole only if it lies outside the app, and with no login.
    pub(crate) fn relative(&self, address: &str) -> String {
        let Ok(mut url) = Url::parse(address) else { return address.to_owned() };
        let _ = (url.set_username(""), url.set_password(None));
        if url.scheme() == "file" {
            return url.as_str().strip_prefix(&self.root()).unwrap_or(url.as_str()).to_owned();
        }
        let is_ours = url.origin() == self.0.origin() && !url.path().starts_with("//");
        if is_ours { url[Position::BeforePath..].to_owned() } else { url.into() }
    }
}
