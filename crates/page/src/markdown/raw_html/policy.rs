//! Which elements and attributes a page may have.

use std::collections::{HashMap, HashSet};

use ammonia::Builder;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Closing {
    Required,
    /// The browser closes it.
    Optional,
    Void,
}

/// None of these changes how a browser parses what follows, as `svg` or `textarea` would.
const PAIRED: &str = "a b i u s em strong sub sup kbd code span div details summary table h1 h2 \
    h3 h4 h5 h6 ul ol dl pre blockquote center figure figcaption picture video audio abbr bdi bdo \
    cite del dfn ins mark q ruby samp small big strike time tt var font section article aside";
const SELF_CLOSING: &str = "p td th tr li dt dd thead tbody tfoot caption colgroup rp rt";
const VOID: &str = "br img hr wbr source track col";

/// Elements whose author expects them to do something, and so is told that they do not.
const ACTIVE: &str = "script style iframe object embed form svg math link meta base button input \
    textarea select canvas";

const ATTRIBUTES: &str = "id title lang dir align valign width height colspan rowspan span scope \
    start reversed type value open datetime style";
const STYLE_PROPERTIES: &str = "text-align vertical-align width max-width height max-height \
    font-weight font-style white-space";
const OWN_ATTRIBUTES: [(&str, &str); 6] = [
    ("a", "href name download"),
    ("img", "src srcset sizes alt"),
    ("source", "src srcset sizes media"),
    ("track", "src kind srclang label default"),
    ("video", "src poster controls loop muted playsinline preload"),
    ("audio", "src controls loop muted preload"),
];

fn find(list: &'static str, name: &str) -> Option<&'static str> {
    list.split(' ').find(|known| known.eq_ignore_ascii_case(name))
}

pub fn is_active(name: &str) -> bool {
    find(ACTIVE, name).is_some()
}

/// An allowed element's name in lower case, and how it ends.
pub fn element(name: &str) -> Option<(&'static str, Closing)> {
    [(VOID, Closing::Void), (SELF_CLOSING, Closing::Optional), (PAIRED, Closing::Required)]
        .into_iter()
        .find_map(|(list, closing)| Some((find(list, name)?, closing)))
}

pub struct Sanitiser(Builder<'static>);

impl Sanitiser {
    pub fn new() -> Self {
        let set = |list: &'static str| list.split(' ').collect::<HashSet<_>>();
        let own: HashMap<_, _> = OWN_ATTRIBUTES.map(|(tag, names)| (tag, set(names))).into();
        let mut builder = Builder::empty();
        builder
            .tags(own.keys().copied().chain(["span"]).collect())
            .generic_attributes(set(ATTRIBUTES))
            .tag_attributes(own)
            .filter_style_properties(set(STYLE_PROPERTIES))
            .add_url_schemes(["data"])
            .link_rel(None);
        Self(builder)
    }

    /// The attributes that an element may keep, as names and plain values.
    pub fn attributes(&self, element: &str, attributes: &str) -> Vec<(String, String)> {
        // A parser drops elements such as `td` outside their parents, so `span` stands in.
        let has_own = OWN_ATTRIBUTES.iter().any(|(tag, _)| *tag == element);
        let name = if has_own { element } else { "span" };
        let clean = self.0.clean(&format!("<{name}{attributes}>")).to_string();

        // Serialised, every attribute is ` name="value"`, with no quote in the value.
        let mut rest = clean.get(1 + name.len()..).unwrap_or_default();
        let mut kept = Vec::new();
        while let Some((name, after)) = rest.strip_prefix(' ').and_then(|r| r.split_once("=\""))
            && let Some((value, after)) = after.split_once('"')
        {
            kept.push((name.to_owned(), html_escape::decode_html_entities(value).into_owned()));
            rest = after;
        }
        kept
    }
}
