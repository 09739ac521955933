//! The conditions that an app runs under.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Environment {
    /// A browser's room for the page.
    pub viewport: Viewport,
    /// The size of a desktop.
    pub screen: Viewport,
    pub locale: String,
    pub time_zone: String,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            viewport: Viewport { width: 1280, height: 800 },
            screen: Viewport { width: 1280, height: 1024 },
            locale: "en-US".to_owned(),
            time_zone: "UTC".to_owned(),
        }
    }
}

/// A phone or tablet that a browser poses as. Each has a touch screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Device {
    pub name: &'static str,
    pub viewport: Viewport,
    /// Device pixels to one of the page's.
    pub scale: f64,
    /// As a user agent names it.
    pub system: &'static str,
}

impl Device {
    const IPHONE: &str = "iPhone; CPU iPhone OS 17_5 like Mac OS X";
    const IPAD: &str = "iPad; CPU OS 17_5 like Mac OS X";
    const ANDROID: &str = "Linux; Android 10; K";
    pub const ALL: [Self; 6] = [
        Self::new("iPhone SE", [375, 667], 2.0, Self::IPHONE),
        Self::new("iPhone 15", [393, 659], 3.0, Self::IPHONE),
        Self::new("Pixel 7", [412, 839], 2.625, Self::ANDROID),
        Self::new("Galaxy S24", [360, 780], 3.0, Self::ANDROID),
        Self::new("iPad Mini", [768, 1024], 2.0, Self::IPAD),
        Self::new("Galaxy Tab S9", [640, 1024], 2.5, Self::ANDROID),
    ];

    const fn new(
        name: &'static str,
        [width, height]: [u32; 2],
        scale: f64,
        system: &'static str,
    ) -> Self {
        Self { name, viewport: Viewport { width, height }, scale, system }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|device| device.name.eq_ignore_ascii_case(name))
    }
}

/// What lets a browser into a web app. It goes to the app's own origin alone.
#[derive(Clone, Default)]
pub struct Access {
    pub origin: String,
    pub headers: Vec<(String, String)>,
    /// The name and password for HTTP authentication.
    pub account: Option<(String, String)>,
    pub login: Option<Login>,
}

/// What a browser keeps of being logged in. All of it is secret.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Login {
    pub cookies: Vec<Cookie>,
    /// The app's `localStorage` and `sessionStorage`.
    pub local: Vec<(String, String)>,
    pub session: Vec<(String, String)>,
}

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Cookie {
    pub name: String,
    pub value: String,
    pub domain: String,
    pub path: String,
    /// Seconds since 1970, or -1 for as long as the browser runs.
    pub expires: f64,
    pub http_only: bool,
    pub secure: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_site: Option<String>,
}
