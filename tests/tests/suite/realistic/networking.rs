//! Packet headers, routing tables and flow control, as pure functions.

use twinkernel_tests::prelude::*;

#[gpu]
mod wire {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Protocol {
        Icmp,
        Tcp,
        Udp,
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum HeaderError {
        Version(u8),
        TooShort,
        Expired,
        UnknownProtocol(u8),
    }

    impl TryFrom<u8> for Protocol {
        type Error = HeaderError;

        fn try_from(number: u8) -> Result<Self, Self::Error> {
            match number {
                1 => Ok(Self::Icmp),
                6 => Ok(Self::Tcp),
                17 => Ok(Self::Udp),
                other => Err(HeaderError::UnknownProtocol(other)),
            }
        }
    }

    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Header {
        pub protocol: Protocol,
        pub payload_len: u16,
        pub fragmented: bool,
        pub source: [u8; 4],
        pub destination: [u8; 4],
    }
}

use wire::{Header, HeaderError, Protocol};

#[gpu_kernel]
fn parse_ipv4_header(bytes: [u8; 20]) -> Result<Header, HeaderError> {
    let word = |at: usize| u16::from_be_bytes([bytes[at], bytes[at + 1]]);
    let (version, header_len) = (bytes[0] >> 4, u16::from(bytes[0] & 0x0f) * 4);
    if version != 4 {
        return Err(HeaderError::Version(version));
    }
    let payload_len = word(2)
        .checked_sub(header_len)
        .filter(|_| header_len >= 20)
        .ok_or(HeaderError::TooShort)?;
    if bytes[8] == 0 {
        return Err(HeaderError::Expired);
    }
    Ok(Header {
        protocol: Protocol::try_from(bytes[9])?,
        payload_len,
        fragmented: word(6) & 0x3fff != 0,
        source: bytes[12..16].try_into().unwrap(),
        destination: bytes[16..].try_into().unwrap(),
    })
}

#[test]
fn parse_ipv4_header_matches() {
    let inputs = random(150, |rng| {
        let mut bytes: [u8; 20] = rng.random();
        bytes[0] = [0x45, 0x45, 0x45, 0x46, 0x43, 0x60][rng.random_range(0..6usize)];
        bytes[8] %= 16;
        bytes[9] = [1, 6, 17, 47][rng.random_range(0..4usize)];
        bytes
    });
    check(ParseIpv4Header::new, parse_ipv4_header, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Route {
    network: [u8; 4],
    prefix_len: u8,
    metric: u16,
    interface: u8,
}

#[gpu]
fn netmask(prefix_len: u8) -> u32 {
    u32::MAX.checked_shl(32 - u32::from(prefix_len)).unwrap_or(0)
}

#[gpu_kernel]
fn longest_prefix_match(address: [u8; 4], routes: &[Route]) -> Option<u8> {
    let address = u32::from_be_bytes(address);
    let best = routes
        .iter()
        .filter(|route| {
            (address ^ u32::from_be_bytes(route.network)) & netmask(route.prefix_len) == 0
        })
        .max_by(|a, b| a.prefix_len.cmp(&b.prefix_len).then_with(|| b.metric.cmp(&a.metric)))?;
    Some(best.interface)
}

#[test]
fn longest_prefix_match_matches() {
    let route =
        |network, prefix_len, metric, interface| Route { network, prefix_len, metric, interface };
    let routes = [
        route([0, 0, 0, 0], 0, 100, 0),
        route([192, 0, 2, 0], 24, 10, 1),
        route([192, 0, 2, 128], 25, 5, 2),
        route([192, 0, 2, 128], 25, 20, 3),
        route([192, 0, 2, 64], 28, 10, 4),
    ];
    let inputs = random(100, |rng| {
        if rng.random_bool(0.8) { [192, 0, 2, rng.random()] } else { [203, 0, 113, rng.random()] }
    });
    check(
        |context| LongestPrefixMatch::new(context, &routes),
        |address| longest_prefix_match(address, &routes),
        &inputs,
    );
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Event {
    Ack { bytes: u32 },
    DuplicateAck,
    Timeout,
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    Open { duplicates: u8 },
    Recovery,
}

#[gpu_kernel]
fn congestion_window(events: [Event; 24], segment: u32) -> (u32, Option<u32>, Phase) {
    let mut window = 10 * segment;
    let mut threshold = None;
    let mut phase = Phase::Open { duplicates: 0 };
    for event in &events {
        let halved = std::cmp::max(window / 2, 2 * segment);
        match (event, &mut phase) {
            (Event::Timeout, _) => (window, threshold) = (segment, Some(halved)),
            (Event::DuplicateAck, Phase::Recovery) => window += segment,
            (Event::DuplicateAck, Phase::Open { duplicates: 2 }) => {
                window = *threshold.insert(halved) + 3 * segment;
                phase = Phase::Recovery;
            }
            (Event::DuplicateAck, Phase::Open { duplicates }) => *duplicates += 1,
            (Event::Ack { .. }, Phase::Recovery) => window = threshold.unwrap_or(window),
            (Event::Ack { .. }, _) if threshold.is_some_and(|limit| window >= limit) => {
                window += (segment * segment).div_ceil(window);
            }
            (Event::Ack { bytes }, _) => window += segment.min(*bytes),
        }
        if *event != Event::DuplicateAck {
            phase = Phase::Open { duplicates: 0 };
        }
    }
    (window, threshold, phase)
}

#[test]
fn congestion_window_matches() {
    let inputs = random(100, |rng| {
        let events = std::array::from_fn(|_| match rng.random_range(0..30) {
            0 => Event::Timeout,
            1..12 => Event::DuplicateAck,
            _ => Event::Ack { bytes: rng.random_range(1..3000) },
        });
        (events, rng.random_range(536..=1460))
    });
    check(CongestionWindow::new, congestion_window, &inputs);
}

#[gpu]
mod limiter {
    pub struct TokenBucket<const BURST: u64> {
        millitokens: u64,
        per_second: u64,
        last_ms: Option<u32>,
    }

    impl<const BURST: u64> TokenBucket<BURST> {
        pub fn full(per_second: u32) -> Self {
            Self { millitokens: BURST * 1000, per_second: per_second.into(), last_ms: None }
        }

        pub fn admit(&mut self, now_ms: u32, size: u16) -> bool {
            let elapsed = self.last_ms.replace(now_ms).map_or(0, |last| now_ms.wrapping_sub(last));
            self.millitokens =
                (self.millitokens + elapsed as u64 * self.per_second).min(BURST * 1000);
            let Some(left) = self.millitokens.checked_sub(size as u64 * 1000) else {
                return false;
            };
            self.millitokens = left;
            true
        }
    }
}

#[gpu_kernel]
fn police_traffic(packets: [(u32, u16); 12], bytes_per_second: u32) -> [bool; 12] {
    let mut bucket = limiter::TokenBucket::<3000>::full(bytes_per_second);
    packets.map(|(arrival, size)| bucket.admit(arrival, size))
}

#[test]
fn police_traffic_matches() {
    let inputs = random(100, |rng| {
        let mut now = u32::MAX - rng.random_range(0..500u32);
        let packets = std::array::from_fn(|_| {
            now = now.wrapping_add(rng.random_range(0..50));
            (now, rng.random_range(64..1500))
        });
        (packets, rng.random_range(1000..40_000))
    });
    check(PoliceTraffic::new, police_traffic, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct TcpOptions {
    max_segment: Option<u16>,
    window_scale: Option<u8>,
    selective_acks: bool,
    timestamp: Option<u32>,
}

#[gpu_kernel]
fn parse_tcp_options(bytes: [u8; 20]) -> Option<TcpOptions> {
    let mut options = TcpOptions::default();
    let mut rest = &bytes[..];
    while let Some((&kind, tail)) = rest.split_first() {
        match kind {
            0 => break,
            1 => rest = tail,
            _ => {
                let len = usize::from(*tail.first()?);
                match (kind, rest.get(2..len)?) {
                    (2, &[high, low]) => {
                        options.max_segment = Some(u16::from_be_bytes([high, low]))
                    }
                    (3, &[shift]) => options.window_scale = Some(shift.min(14)),
                    (4, []) => options.selective_acks = true,
                    (8, body) => options.timestamp = Some(u32::from_be_bytes(*body.first_chunk()?)),
                    _ => {}
                }
                rest = &rest[len..];
            }
        }
    }
    Some(options)
}

#[test]
fn parse_tcp_options_matches() {
    let inputs = random(150, |rng| {
        let mut bytes = [2, 4, 5, 180, 4, 2, 8, 10, 9, 77, 3, 21, 0, 0, 0, 0, 1, 3, 3, 7];
        bytes[rng.random_range(0..20usize)] = rng.random_range(0..20);
        bytes
    });
    check(ParseTcpOptions::new, parse_tcp_options, &inputs);
}
