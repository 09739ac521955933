use leet_model::{Device, Viewport};

use super::cursor::Parser;
use crate::tokens::Mistake;
use crate::{App, AppKind, Item};

const VIEWPORT_SIDES: std::ops::RangeInclusive<u32> = 100..=10_000;

impl Parser<'_> {
    pub fn item(&mut self) -> Result<Item, Mistake> {
        Ok(if self.eat("app") {
            Item::App(self.app()?)
        } else if self.eat("format") {
            let version = self.take_word(|word| word.parse().ok().filter(|version| *version > 0));
            Item::Format(version.ok_or_else(|| self.expected("a version's number", "format 1"))?)
        } else if self.eat("tags") {
            Item::Tags(self.tags()?)
        } else if self.eat("viewport") {
            Item::Viewport(self.size("viewport 1280x800")?)
        } else if self.eat("screen") {
            Item::Screen(self.size("screen 1920x1080")?)
        } else if self.eat("home") {
            Item::Home(self.text("a folder", r#"home "fixtures/home""#)?)
        } else if self.eat("env") {
            let example = r#"env "SHOP_MODE" "test""#;
            let name = self.text("the variable's name", example)?;
            if name.is_empty() || name.contains(['=', '\0']) {
                return Err(Mistake::new(
                    self.previous(),
                    "this is not a variable's name",
                    format!("for example: {example}"),
                ));
            }
            Item::Env(name, self.value("its value", example)?)
        } else if self.eat("locale") {
            Item::Locale(self.text("a locale", r#"locale "en-GB""#)?)
        } else if self.eat("timezone") {
            Item::TimeZone(self.text("a time zone", r#"timezone "Europe/Paris""#)?)
        } else if self.eat("device") {
            Item::Device(self.device()?)
        } else if self.eat("header") {
            self.header()?
        } else if self.eat("authenticate") {
            let example = r#"authenticate "ada" $SHOP_PASSWORD"#;
            Item::Authenticate(self.value("a name", example)?, self.value("a password", example)?)
        } else if self.eat("login") {
            Item::Login(self.login_name(r#"login "admin""#)?)
        } else if self.eat("use") {
            Item::Use(self.text("a file", r#"use "common.leet""#)?)
        } else if self.eat("procedure") {
            self.procedure()?
        } else if self.eat("end") {
            Item::End
        } else {
            Item::Step(self.step()?)
        })
    }

    fn app(&mut self) -> Result<App, Mistake> {
        let example = r#"app web "http://127.0.0.1:8000", or app desktop "galculator""#;
        let kind = self.take_word(|word| word.parse().ok());
        let kind = kind.ok_or_else(|| self.expected("`web` or `desktop`", example))?;
        let start = self.text(
            if kind == AppKind::Web { "the app's address" } else { "the app's command" },
            example,
        )?;
        let name = self
            .eat("as")
            .then(|| self.text("a name", r#"app desktop "galculator" as "calculator""#));
        Ok(App { kind, start, given_name: name.transpose()? })
    }

    fn tags(&mut self) -> Result<Vec<String>, Mistake> {
        // A comma right after a word is part of it, as in a point.
        let names = |word: &str| {
            let names = word.strip_suffix(',').unwrap_or(word).split(',');
            names.map(|name| is_name(name).then(|| name.to_owned())).collect::<Option<Vec<_>>>()
        };
        let mut tags = Vec::new();
        while tags.is_empty() || self.peek().is_some() {
            let more = self.take_word(names);
            tags.extend(more.ok_or_else(|| {
                self.expected("a tag of letters, digits and hyphens", "tags smoke, checkout")
            })?);
            self.eat_comma();
        }
        Ok(tags)
    }

    fn size(&mut self, example: &str) -> Result<Viewport, Mistake> {
        let side = |text: &str| text.parse().ok().filter(|side| VIEWPORT_SIDES.contains(side));
        self.take_word(|word| {
            let (width, height) = word.split_once(['x', '×'])?;
            Some(Viewport { width: side(width)?, height: side(height)? })
        })
        .ok_or_else(|| self.expected("a width and height from 100 to 10000", example))
    }

    fn device(&mut self) -> Result<Device, Mistake> {
        Device::named(&self.text("a device", r#"device "Pixel 7""#)?).ok_or_else(|| {
            let names = Device::ALL.map(|device| device.name).join(", ");
            Mistake::new(self.previous(), "this device is not known", format!("there are {names}"))
        })
    }

    fn header(&mut self) -> Result<Item, Mistake> {
        let example = r#"header "X-Api-Key" $SHOP_KEY"#;
        let name = self.text("the header's name", example)?;
        let is_token =
            |each: char| each.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(each);
        if name.is_empty() || !name.chars().all(is_token) {
            let help = format!("for example: {example}");
            return Err(Mistake::new(self.previous(), "this is not a header's name", help));
        }
        Ok(Item::Header(name, self.value("its value", example)?))
    }

    fn procedure(&mut self) -> Result<Item, Mistake> {
        let example = "procedure log-in $user, $password";
        let name = self.procedure_name(example)?;
        let mut parameters = Vec::new();
        while self.peek().is_some() {
            if !parameters.is_empty() && !self.eat_comma() {
                return Err(self.expected("a comma", example));
            }
            let parameter = self.take_local();
            let parameter =
                parameter.ok_or_else(|| self.expected("a $name in small letters", example))?;
            if parameters.contains(&parameter) {
                return Err(Mistake::new(
                    self.previous(),
                    "this name is already taken",
                    "give each parameter its own",
                ));
            }
            parameters.push(parameter);
        }
        Ok(Item::Procedure(name, parameters))
    }

    pub fn procedure_name(&mut self, example: &str) -> Result<String, Mistake> {
        self.take_word(|word| is_name(word).then(|| word.to_owned()))
            .ok_or_else(|| self.expected("a name of letters, digits and hyphens", example))
    }

    /// It becomes the name of a file.
    pub fn login_name(&mut self, example: &str) -> Result<String, Mistake> {
        Some(self.text("a name", example)?).filter(|name| is_name(name)).ok_or_else(|| {
            let message = "a login's name has only letters, digits and hyphens";
            Mistake::new(self.previous(), message, format!("for example: {example}"))
        })
    }
}

fn is_name(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|each| each.is_alphanumeric() || matches!(each, '-' | '_'))
}
