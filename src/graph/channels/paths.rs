//! How well the path of a request fits that of a route, where both may have open parts.

use std::borrow::Cow;
use std::cmp::Reverse;

use crate::facts::HOLE;

/// The text between two slashes.
#[derive(Debug)]
struct Segment<'s> {
    /// All of it, or what comes before its first open part.
    start: Cow<'s, str>,
    /// What follows its last open part. `None` if it has none.
    end: Option<Cow<'s, str>>,
    /// It stands for any number of segments.
    is_rest: bool,
    is_optional: bool,
}

impl<'s> Segment<'s> {
    /// `open` finds the first and the last byte of its open parts.
    fn new(text: &'s str, open: Option<(usize, usize)>) -> Self {
        let plain = |text: &'s str| match text.contains('\\') {
            true => Cow::Owned(text.replace('\\', "")),
            false => Cow::Borrowed(text),
        };
        let (start, end) = match open {
            Some((first, last)) => (plain(&text[..first]), text.get(last + 1..).map(plain)),
            None => (plain(text), None),
        };
        Self { start, end, is_rest: false, is_optional: false }
    }

    fn of_request(text: &'s str) -> Self {
        Self::new(text, text.find(HOLE).zip(text.rfind(HOLE)))
    }

    /// Reads `:id`, `{id}`, `<int:id>`, `[id]`, `(?P<id>\d+)`, `*` and their forms for many segments.
    fn of_route(text: &'s str) -> Self {
        let last = text.len().saturating_sub(1);
        let bracketed = text.find(['{', '<', '[', '(']).map(|first| {
            let close = text.rfind(['}', '>', ']', ')', '+', '*', '?']);
            (first, close.filter(|&close| close > first).unwrap_or(last))
        });
        let open = match text.find('*') {
            _ if text.starts_with(':') => Some((0, last)),
            _ if text.starts_with("~:") || text.starts_with("@:") => Some((1, last)),
            Some(star) if bracketed.is_none() => {
                Some((text[..star].trim_end_matches('.').len(), last))
            }
            _ => bracketed,
        };
        let inside = open.and_then(|(first, last)| text.get(first..=last)).unwrap_or_default();
        let is_class = inside.contains("]*");
        let is_rest = !is_class
            && ["*", "...", "path:", ":path}", ".+"].iter().any(|it| inside.contains(it))
            && !inside.starts_with("{path:");
        let is_optional =
            inside.ends_with('?') || inside.ends_with("?}") || inside.starts_with("[[");
        Self { is_rest: is_rest || inside == "{path:path}", is_optional, ..Self::new(text, open) }
    }

    fn is_open(&self) -> bool {
        self.end.is_some()
    }

    fn is_blank(&self) -> bool {
        self.start.is_empty() && self.end.as_deref() == Some("")
    }

    fn overlaps(&self, other: &Self) -> bool {
        let (ours, theirs) = (&*self.start, &*other.start);
        match (self.end.as_deref(), other.end.as_deref()) {
            // Some servers ignore case.
            (None, None) => ours.eq_ignore_ascii_case(theirs),
            (Some(end), None) => theirs.strip_prefix(ours).is_some_and(|it| it.ends_with(end)),
            (None, Some(_)) => other.overlaps(self),
            (Some(one), Some(another)) => {
                (ours.starts_with(theirs) || theirs.starts_with(ours))
                    && (one.ends_with(another) || another.ends_with(one))
            }
        }
    }
}

/// Splits at the slashes that stand in no bracket.
fn split(path: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_u32;
    let is_between = move |letter| {
        match letter {
            '{' | '(' | '[' => depth += 1,
            '}' | ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        letter == '/' && depth == 0
    };
    path.split(is_between).filter(|segment| !segment.is_empty())
}

/// `top(/:length)` is a segment and an optional one. A `(.:format)` is none.
fn with_optional_parts(text: &str) -> Vec<Segment<'_>> {
    let start = ["(/", "(:", "(.:"].iter().filter_map(|opening| text.find(opening)).min();
    let Some(start) =
        start.filter(|&start| text.ends_with(')') && !text[..start].contains(['(', '<', '{']))
    else {
        return vec![Segment::of_route(text)];
    };
    let (head, rest) = text.split_at(start);
    let parts = rest.split(['/', '(', ')']).filter(|it| !it.is_empty() && !it.starts_with('.'));
    let optional = parts.map(|part| Segment { is_optional: true, ..Segment::of_route(part) });
    (!head.is_empty()).then(|| Segment::of_route(head)).into_iter().chain(optional).collect()
}

pub struct RoutePath<'s> {
    segments: Vec<Segment<'s>>,
    has_final_slash: bool,
}

impl<'s> RoutePath<'s> {
    pub fn new(path: &'s str) -> Self {
        let path = path.trim_end_matches('$').trim_end_matches("/?");
        let segments = split(path).flat_map(|segment| {
            // `{name=users/*}` is the segments after its sign.
            let pattern = segment.strip_prefix('{').and_then(|rest| rest.split_once('='));
            match pattern.and_then(|(_, rest)| rest.split_once('}')) {
                Some((inner, after)) => {
                    let mut segments: Vec<_> = split(inner).map(Segment::of_route).collect();
                    if let Some(last) = segments.last_mut().filter(|last| last.is_open()) {
                        (last.end, last.is_rest) = (Some(after.into()), inner.ends_with("**"));
                    }
                    segments
                }
                None => with_optional_parts(segment),
            }
        });
        Self { segments: segments.collect(), has_final_slash: path.ends_with('/') }
    }
}

pub struct Request<'s> {
    segments: Vec<Segment<'s>>,
    /// It goes below a base that is not known.
    has_base: bool,
    has_final_slash: bool,
}

/// The greater fits better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit {
    span: Span,
    /// The segments that both spell out.
    equal: u32,
    /// The segments that the route spells out, and the request leaves open.
    assumed: Reverse<u32>,
    /// The open segments of the route that constant parts of their own confirm.
    confirmed: u32,
    /// The route takes whatever follows.
    takes_rest: Reverse<bool>,
    /// The segments that the request spells out, and the route leaves open.
    filled: Reverse<u32>,
    has_same_end: bool,
    has_same_method: bool,
    /// One of those that the request fills in is a plain word, which is seldom a value.
    fills_word: Reverse<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Span {
    /// Nothing of the request is known.
    Unknown,
    /// The route spells out nothing, and takes whatever there is.
    Anything,
    /// The request ends in an open part, which would have to hold several segments.
    Start,
    /// The route lacks the first segments of the request, which a proxy may take off.
    Stripped,
    /// The base of the request would have to be the first segments of the route.
    End,
    Whole,
}

impl Fit {
    const UNKNOWN: Self = Self {
        span: Span::Unknown,
        equal: 0,
        assumed: Reverse(0),
        confirmed: 0,
        takes_rest: Reverse(false),
        filled: Reverse(0),
        has_same_end: false,
        has_same_method: false,
        fills_word: Reverse(false),
    };

    pub fn is_firm(self) -> bool {
        // Where each side spells out what the other leaves open, they meet by chance.
        let is_crossed = self.assumes() && self.fills_word.0;
        matches!(self.span, Span::Whole | Span::End | Span::Anything) && !is_crossed
    }

    /// Whether the request is for this route, unless one that is not known comes first.
    pub fn is_sure(self) -> bool {
        let is_root = (self.filled.0, self.assumed.0, self.confirmed) == (0, 0, 0);
        self.span == Span::Whole && self.is_firm() && (self.equal > 0 || is_root)
    }

    /// Whether, besides, the route spells out every word of the request.
    pub fn is_spelled(self) -> bool {
        self.is_sure() && !self.assumes() && !self.fills_word.0 && !self.takes_rest.0
    }

    /// Whether the request leaves open what the route spells out.
    pub fn assumes(self) -> bool {
        self.assumed.0 > 0
    }

    /// As it would be if the base were known to be the one that it needs.
    pub fn with_base(self) -> Self {
        Self { span: if self.span == Span::End { Span::Whole } else { self.span }, ..self }
    }

    /// Whether it says more than that the route takes everything.
    pub fn is_telling(self) -> bool {
        self.span > Span::Anything
    }

    /// Whether the two paths differ only in what their open parts are called, or in a base.
    pub fn is_same(self) -> bool {
        self.span >= Span::End && (self.assumed.0, self.filled.0) == (0, 0)
    }

    /// Whether the open parts of the request could lead here, and not to the best route.
    pub fn rivals(self, best: Self) -> bool {
        let could = match self.span {
            Span::Whole => self.assumed.0 > 0,
            Span::End => self.assumed.0 > 0 || best.span == Span::Whole,
            Span::Start => best.assumed.0 > 0 || best.takes_rest.0,
            Span::Unknown | Span::Anything | Span::Stripped => false,
        };
        could && self.equal >= best.equal
    }
}

impl<'s> Request<'s> {
    /// `None` if it goes to a host of the internet, or is no path.
    pub fn new(address: &'s str) -> Option<Self> {
        let address = address.split(['?', '#']).next().unwrap_or_default();
        let path = match address.split_once("://").or(address.strip_prefix("//").map(|it| ("", it)))
        {
            Some((_, rest)) => {
                let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
                let name = host.split([':', HOLE]).next().unwrap_or_default();
                let is_local = ["127.0.0.1", "0.0.0.0", "www.example.com"].contains(&name)
                    || !host.contains('.')
                    || [".localhost", ".test", ".local"].iter().any(|it| name.ends_with(it));
                match (is_local, host.rfind(HOLE)) {
                    (false, _) => return None,
                    // What is not known may hold a base.
                    (true, Some(hole)) if hole + 1 == host.len() => &rest[hole..],
                    (true, _) => path,
                }
            }
            None if address.is_empty() || address.starts_with('.') => return None,
            None if address.split('/').next().is_some_and(|first| first.ends_with(':')) => {
                return None;
            }
            None => address,
        };
        let below = Some(path.trim_start_matches(HOLE)).filter(|it| !it.is_empty()).unwrap_or(path);
        Some(Self {
            segments: below
                .split('/')
                .filter(|it| !it.is_empty())
                .map(Segment::of_request)
                .collect(),
            has_base: !path.is_empty() && !path.starts_with('/'),
            has_final_slash: path.ends_with('/'),
        })
    }

    /// Whether it spells a path, but not the base that this goes below.
    pub fn lacks_base(&self) -> bool {
        self.has_base && !self.segments.iter().all(Segment::is_blank)
    }

    /// The base with which it has that fit.
    pub fn base_in(&self, route: &RoutePath, fit: Fit) -> String {
        let count = route.segments.len().saturating_sub(self.segments.len());
        let skipped = route.segments.iter().take(if fit.span == Span::End { count } else { 0 });
        skipped.flat_map(|segment| ["/", &*segment.start]).collect()
    }

    pub fn fit(&self, route: &RoutePath, has_same_method: bool) -> Option<Fit> {
        let (ours, theirs) = (&self.segments[..], &route.segments[..]);
        if !ours.is_empty() && ours.iter().all(Segment::is_blank) {
            return Some(Fit::UNKNOWN);
        }
        let has_same_end = self.has_final_slash == route.has_final_slash;
        let start = Fit { has_same_end, has_same_method, ..Fit::UNKNOWN };
        let fit = |span, ours, theirs| align(ours, theirs, Fit { span, ..start });
        let telling = |fit: Option<Fit>| fit.filter(|fit| fit.equal > 0);
        let whole = fit(Span::Whole, ours, theirs).and_then(|fit| match fit.equal {
            0 if fit.takes_rest.0 => {
                (!self.has_base).then_some(Fit { span: Span::Anything, ..fit })
            }
            0 if self.has_base && !ours.is_empty() => None,
            _ => Some(fit),
        });
        let below_base = (1..theirs.len()).filter(|_| self.has_base).filter_map(|skipped| {
            // A base ends before the first segment that the request spells.
            let rest = &theirs[skipped..];
            telling(fit(Span::End, ours, rest)).filter(|_| !rest[0].is_open() || ours[0].is_open())
        });
        let stripped =
            (1..ours.len().min(3)).filter(|_| theirs.first().is_some_and(|it| !it.is_open()));
        let stripped =
            stripped.filter_map(|skipped| telling(fit(Span::Stripped, &ours[skipped..], theirs)));
        let is_open_ended = ours.last().is_some_and(|last| last.end.as_deref() == Some(""));
        let longer = theirs
            .get(..ours.len())
            .filter(|_| is_open_ended && !self.has_final_slash && theirs.len() > ours.len());
        let longer = longer.and_then(|theirs| fit(Span::Start, ours, theirs));
        let longer = longer.map(|fit| Fit { span: Span::Start, equal: fit.equal, ..Fit::UNKNOWN });
        whole.into_iter().chain(below_base).chain(stripped).chain(longer).max()
    }
}

fn align(request: &[Segment], route: &[Segment], mut fit: Fit) -> Option<Fit> {
    if let [first, second, ..] = route
        && first.is_optional
        && !second.is_optional
        && let Some(without) = align(request, &route[1..], fit)
    {
        return Some(without);
    }
    for (index, theirs) in route.iter().enumerate() {
        if theirs.is_rest {
            let after = &route[index + 1..];
            let tail = request.get(index..)?.len().checked_sub(after.len())?;
            let starts = request
                .get(index)
                .is_none_or(|ours| ours.is_open() || ours.start.starts_with(&*theirs.start));
            fit.takes_rest.0 = true;
            return align(&request[index + tail..], after, fit).filter(|_| starts);
        }
        let Some(ours) = request.get(index) else {
            return route[index..].iter().all(|it| it.is_optional || it.is_rest).then_some(fit);
        };
        if !ours.overlaps(theirs) {
            return None;
        }
        match (ours.is_open(), theirs.is_open()) {
            // What follows a whole segment is a query.
            (_, false) if ours.start == theirs.start => fit.equal += 1,
            (false, false) => {}
            (_, false) => fit.assumed.0 += 1,
            (true, true) if ours.is_blank() && !theirs.is_blank() => fit.assumed.0 += 1,
            (is_open, true) => {
                fit.confirmed += u32::from(!theirs.is_blank());
                fit.filled.0 += u32::from(!is_open);
                fit.fills_word.0 |=
                    !is_open && !ours.start.contains(|it: char| it.is_ascii_digit());
            }
        }
    }
    (request.len() <= route.len()).then_some(fit)
}

#[cfg(test)]
mod tests {
    use super::{Request, RoutePath};

    /// The best of the routes, with `?` before it if it is no more than a guess.
    fn best(request: &str, routes: &[&str]) -> String {
        let address = request.replace('$', "\0");
        let Some(request) = Request::new(&address) else { return String::new() };
        let fit = |route: &'_ &'_ str| request.fit(&RoutePath::new(route), true);
        let best = routes.iter().filter_map(|route| Some((fit(route)?, route))).max();
        best.map_or(String::new(), |(fit, route)| {
            format!("{}{route}", if fit.is_firm() { "" } else { "?" })
        })
    }

    #[test]
    fn a_part_in_parentheses_may_be_left_out() {
        for request in ["/top", "/top/1w", "/en/top/1w/page/2"] {
            let route = "/(:locale)/top(/:length(/page/:page))(.:format)";
            assert_eq!(best(request, &[route]), route);
        }
    }

    #[test]
    fn a_parameter_fits_in_every_spelling() {
        for route in [
            "/users/:id",
            "/users/{id}",
            "/users/{id:[0-9]+}",
            "/users/<int:id>",
            "/users/[id]",
            "/users/(?P<id>[^/]+)$",
            "/{name=users/*}",
        ] {
            assert_eq!(best("/users/7?full=1", &[route, "/users", "/teams/:id"]), route);
            assert_eq!(best("/users/$", &[route, "/users/me"]), route);
            assert_eq!(best("/users/7/posts", &[route]), "", "{route}");
        }
    }

    #[test]
    fn the_most_specific_route_wins() {
        let routes = ["/users/:id", "/users/me", "/users/*", "/*", "/users/:id/"];
        assert_eq!(best("/users/me", &routes), "/users/me");
        assert_eq!(best("/users/7/", &routes), "/users/:id/");
        assert_eq!(best("/users/7/posts", &routes), "/users/*");
        assert_eq!(best("/about", &routes), "/*");
        assert_eq!(best("/a/7.svg", &["/a/<x>", "/a/<x>.svg", "/a/<x>.json"]), "/a/<x>.svg");
    }

    #[test]
    fn a_base_that_is_not_known_may_hold_a_prefix() {
        assert_eq!(best("$/users/$", &["/api/users/:id", "/api/teams/:id"]), "/api/users/:id");
        assert_eq!(best("users", &["/api/users"]), "/api/users");
        assert_eq!(best("/users", &["/api/users"]), "");
        assert_eq!(best("/api/users", &["/users"]), "?/users");
        assert_eq!(best("/api/$", &["/api/users/:id"]), "?/api/users/:id");
        assert_eq!(best("$", &["/users"]), "?/users");
    }

    #[test]
    fn a_fit_by_chance_is_a_guess() {
        assert_eq!(best("/api/cases/$", &["/api/:team/tags"]), "?/api/:team/tags");
        assert_eq!(best("/api/7/$", &["/api/:team/tags"]), "/api/:team/tags");
    }

    #[test]
    fn another_host_has_none_of_the_routes() {
        assert_eq!(best("https://api.example.org/users", &["/users"]), "");
        assert_eq!(best("http://localhost:$/users", &["/users"]), "/users");
        assert_eq!(best("http://ledger/users", &["/users"]), "/users");
    }
}
