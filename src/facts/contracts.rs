//! The addresses of what a contract describes: the calls of a service, and the operations of an API.
//!
//! An address is `Group/name`, and may end in `@` and a version. A contract serves it to its
//! clients on one channel, and hands it on to its implementations on another.

const CHANNELS: &[&str] = &["rpc", "operation"];
const HANDLERS: &str = " handler";

/// The channel on which a contract names a function by its dotted path.
pub const FUNCTIONS_CHANNEL: &str = "operation function";

pub fn is_contract_channel(channel: &str) -> bool {
    CHANNELS.contains(&channel.strip_suffix(HANDLERS).unwrap_or(channel))
}

/// The channel of the implementations, for that of the clients.
pub fn handler_channel(channel: &str) -> String {
    [channel, HANDLERS].concat()
}

/// An address without its version, in a form that all generators' spellings of it share.
pub fn plain_address(address: &str) -> String {
    let address = address.split('@').next().unwrap_or(address);
    let (group, name) = address.rsplit_once('/').unwrap_or(("", address));
    let plain = |text: &str| text.replace(|it: char| !it.is_alphanumeric(), "").to_lowercase();
    format!("{}/{}", plain(group), plain(name))
}

/// The last word such as `v1` or `v2beta1` in the path of a file or a module.
pub fn version_in(path: &str) -> Option<&str> {
    path.rsplit(['/', '.', ':']).find(|word| {
        word.strip_prefix('v').is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()))
    })
}

#[cfg(test)]
mod tests {
    use super::{plain_address, version_in};

    #[test]
    fn spellings_of_an_address_agree() {
        assert_eq!(plain_address("Consumer Groups/list-all"), "consumergroups/listall");
        assert_eq!(plain_address("ConsumerGroups/list_all@v1"), "consumergroups/listall");
        assert_eq!(version_in("example.com/shop/v2/api/v1beta1/cart.proto"), Some("v1beta1"));
        assert_eq!(version_in("api/values.proto"), None);
    }
}
