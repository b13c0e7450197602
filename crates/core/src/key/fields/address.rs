//! IP addresses and subnets. An address is text, as logs have it.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::IpNet;

use crate::base::error::Error;
use crate::base::random::mix;
use crate::base::words::fields as say;

/// A block of addresses, such as `10.1.16.0/20`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subnet(IpNet);

impl Subnet {
    pub(crate) const ALL_V4: Subnet = Subnet(IpNet::new_assert(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 0));
    pub const ALL_V6: Subnet = Subnet(IpNet::new_assert(IpAddr::V6(Ipv6Addr::UNSPECIFIED), 0));
    /// Where all public IPv6 addresses are.
    const GLOBAL_V6: Subnet = Subnet(IpNet::new_assert(IpAddr::V6(Ipv6Addr::new(0x2000, 0, 0, 0, 0, 0, 0, 0)), 3));

    pub fn parse(text: &str) -> Result<Subnet, Error> {
        let read = || {
            let (address, length) = text.trim().split_once('/')?;
            IpNet::new(address.parse().ok()?, length.parse().ok()?).ok()
        };
        let net = read().ok_or_else(|| say::not_a_subnet(text))?;
        if net != net.trunc() {
            return Err(say::host_bits(text, net.trunc().to_string()).into());
        }
        Ok(Subnet(net))
    }

    /// The subnet of an address that has up to this many bits left to vary.
    pub fn around(address: IpAddr, host_bits: u32) -> Subnet {
        let length = u32::from(IpNet::from(address).prefix_len()).saturating_sub(host_bits);
        Subnet(IpNet::new_assert(address, length as u8).trunc())
    }

    /// The part of a declared subnet in which addresses are generated.
    pub(crate) fn in_use(declared: Option<Subnet>) -> Subnet {
        match declared {
            Some(Subnet::ALL_V6) => Subnet::GLOBAL_V6,
            Some(subnet) => subnet,
            None => Subnet::ALL_V4,
        }
    }

    pub(crate) fn is_v4(self) -> bool {
        self.first().is_ipv4()
    }

    pub fn first(self) -> IpAddr {
        self.0.network()
    }

    pub fn last(self) -> IpAddr {
        self.0.broadcast()
    }

    pub fn host_bits(self) -> u32 {
        (self.0.max_prefix_len() - self.0.prefix_len()).into()
    }

    pub fn size(self) -> f64 {
        libm::exp2(self.host_bits().into())
    }

    /// Whether the text is one of its addresses, however that is spelt.
    pub fn holds(self, text: &str) -> bool {
        text.parse::<IpAddr>().is_ok_and(|address| self.0.contains(&address))
    }

    /// The addresses that are in both. Two subnets are apart, or one holds the other.
    pub fn within(self, other: Subnet) -> Option<Subnet> {
        if self.0.contains(&other.0) { Some(other) } else { other.0.contains(&self.0).then_some(self) }
    }

    /// The subnets that it divides into, each of which fixes whole bytes and no part of one.
    pub(crate) fn in_whole_bytes(self) -> Vec<Subnet> {
        let parts = self.0.subnets(self.0.prefix_len().next_multiple_of(8));
        parts.expect("the length is within the address").map(Subnet).collect()
    }

    /// The least and the greatest value of each byte of its addresses.
    pub(crate) fn byte_ranges(self) -> Vec<(u8, u8)> {
        address_bytes(self.first()).into_iter().zip(address_bytes(self.last())).collect()
    }

    /// Its address with this number. Host bits beyond the number's 64 are scattered.
    pub(crate) fn nth(self, number: u64) -> IpAddr {
        let host = u128::from(mix(number)) << 64 | u128::from(number);
        let host = host & u128::MAX.checked_shr(128 - self.host_bits()).unwrap_or(0);
        match self.first() {
            IpAddr::V4(first) => Ipv4Addr::from_bits(first.to_bits() | host as u32).into(),
            IpAddr::V6(first) => Ipv6Addr::from_bits(first.to_bits() | host).into(),
        }
    }

    /// The texts with which the addresses of an IPv4 subnet start: whole numbers, up to the first that the
    /// subnet does not fix or leave free. `10.1.16.0/23` gives `10.1.16.` and `10.1.17.`.
    pub fn dotted_prefixes(self) -> Vec<String> {
        let mut prefixes = vec![String::new()];
        for (index, (low, high)) in self.byte_ranges().into_iter().enumerate() {
            if (low, high) == (0, 255) {
                break;
            }
            let dot = if index < 3 { "." } else { "" };
            prefixes = prefixes
                .iter()
                .flat_map(|prefix| (low..=high).map(move |byte| format!("{prefix}{byte}{dot}")))
                .collect();
        }
        prefixes
    }
}

impl std::fmt::Display for Subnet {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

/// 4 or 16 bytes, in network order.
pub(crate) fn address_bytes(address: IpAddr) -> Vec<u8> {
    match address {
        IpAddr::V4(address) => address.octets().to_vec(),
        IpAddr::V6(address) => address.octets().to_vec(),
    }
}
