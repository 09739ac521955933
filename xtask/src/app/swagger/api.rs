//! Answers the operations of the specification. It stores nothing, so every replay sees the same.

use std::fmt;

use serde_json::{Value, json};
use tiny_http::Request;

const BOOKS: [(&str, &str, &str); 4] = [
    ("Emma", "Austen", "romance"),
    ("Northanger Abbey", "Austen", "gothic"),
    ("Dracula", "Stoker", "gothic"),
    ("Kidnapped", "Stevenson", "adventure"),
];

pub struct Call {
    method: String,
    address: String,
    body: String,
    is_logged_in: bool,
}

impl Call {
    pub fn read(request: &mut Request) -> Self {
        let mut body = String::new();
        // A body that cannot be read is answered as one that is not a book.
        let _ = request.as_reader().read_to_string(&mut body);
        Self {
            method: request.method().to_string(),
            address: request.url().to_owned(),
            body,
            is_logged_in: request.headers().iter().any(|each| each.field.equiv("Authorization")),
        }
    }

    /// The status and the body.
    pub fn answer(&self) -> (u16, String) {
        let (path, query) = self.address.split_once('?').unwrap_or((&self.address, ""));
        let book =
            books().find(|book| path.strip_prefix("/api/books/") == Some(&book["id"].to_string()));
        let (status, body) = match (self.method.as_str(), path, book) {
            ("GET", "/api/books", _) => (200, search(query)),
            ("GET", "/api/authors", _) => (200, authors()),
            ("GET", _, Some(book)) => (200, book),
            ("POST" | "DELETE", ..) if !self.is_logged_in => (401, json!("Log in first")),
            ("POST", "/api/books", _) => match serde_json::from_str::<Value>(&self.body) {
                Ok(book) if book["title"].is_string() => (201, book),
                _ => (400, json!("A book needs a title")),
            },
            ("DELETE", _, Some(_)) => return (204, String::new()),
            _ => (404, json!("Not found")),
        };
        (status, body.to_string())
    }
}

impl fmt::Display for Call {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {} {:?}", self.method, self.address, self.body)
    }
}

fn books() -> impl Iterator<Item = Value> {
    BOOKS.iter().zip(1..).map(|((title, author, genre), id)| {
        json!({ "id": id, "title": title, "author": author, "genre": genre })
    })
}

fn authors() -> Value {
    let mut names = BOOKS.map(|(_, author, _)| author).to_vec();
    names.dedup();
    names.iter().map(|name| json!({ "name": name })).collect()
}

fn search(query: &str) -> Value {
    let given =
        |key: &str| query.split('&').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='));
    let fits = |book: &Value| {
        ["author", "genre"].iter().all(|key| given(key).is_none_or(|wanted| book[key] == wanted))
    };
    let limit = given("limit").and_then(|limit| limit.parse().ok());
    books().filter(fits).take(limit.unwrap_or(BOOKS.len())).collect()
}
