//! What every report has around it.

use maud::{DOCTYPE, Html, html};

pub fn page(title: &str, content: Html) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (Html::from_already_escaped_const(include_str!("style.css"))) }
            }
            body { main { h1 { (title) } (content) } }
        }
    };
    page.into_string()
}
