//! The paths of routes.

/// A path below a prefix. With `keeps_slash`, `/` below `/a` is `/a/`. A leading `..` takes the
/// last segment off the prefix.
pub fn join_route(prefix: &str, path: &str, keeps_slash: bool) -> String {
    if let Some(rest) = path.strip_prefix("..") {
        return join_route(
            prefix.rsplit_once('/').map_or("", |(outer, _)| outer),
            rest,
            keeps_slash,
        );
    }
    match (prefix, path.trim_start_matches(['/', '^'])) {
        ("", _) => path.to_owned(),
        (_, "") if path.is_empty() || !keeps_slash => prefix.to_owned(),
        (_, rest) => [prefix.trim_end_matches('/'), "/", rest].concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::join_route;

    #[test]
    fn one_slash_stands_between_a_prefix_and_a_path() {
        assert_eq!(join_route("/api/", "/users", false), "/api/users");
        assert_eq!(join_route("/api", "/", false), "/api");
        assert_eq!(join_route("/api", "/", true), "/api/");
        assert_eq!(join_route("/users/:user_id", "../:id", false), "/users/:id");
    }
}
