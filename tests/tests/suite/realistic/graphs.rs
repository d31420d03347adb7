//! Algorithms on small graphs.

use twinkernel_tests::prelude::*;

#[gpu]
const NODES: usize = 8;

/// Distances from `source`. A weight of zero means that there is no edge.
#[gpu_kernel]
fn dijkstra(weights: [[u8; NODES]; NODES], source: usize) -> [Option<u32>; NODES] {
    let mut distance = [None; NODES];
    let mut settled = [false; NODES];
    distance[source] = Some(0);
    while let Some((node, cost)) = (0..NODES)
        .filter(|&node| !settled[node])
        .filter_map(|node| distance[node].map(|cost| (node, cost)))
        .min_by_key(|&(_, cost)| cost)
    {
        settled[node] = true;
        for (next, &weight) in weights[node].iter().enumerate() {
            let candidate = cost + u32::from(weight);
            if weight != 0 && distance[next].is_none_or(|known| candidate < known) {
                distance[next] = Some(candidate);
            }
        }
    }
    distance
}

#[test]
fn dijkstra_matches() {
    let inputs = random(100, |rng| {
        let weights = rng.random::<[[u8; NODES]; NODES]>();
        (weights.map(|row| row.map(|w| w.saturating_sub(180))), rng.random_range(0..NODES))
    });
    check(Dijkstra::new, dijkstra, &inputs);
}

#[gpu]
mod forest {
    #[derive(Clone, Copy, Debug)]
    pub struct Edge {
        pub from: u8,
        pub to: u8,
        pub weight: u16,
    }

    pub struct DisjointSets<const N: usize> {
        parent: [usize; N],
        size: [u32; N],
    }

    impl<const N: usize> DisjointSets<N> {
        pub fn new() -> Self {
            Self { parent: std::array::from_fn(|i| i), size: [1; N] }
        }

        fn find(&mut self, mut node: usize) -> usize {
            while self.parent[node] != node {
                self.parent[node] = self.parent[self.parent[node]];
                node = self.parent[node];
            }
            node
        }

        pub fn union(&mut self, a: usize, b: usize) -> bool {
            let (mut a, mut b) = (self.find(a), self.find(b));
            if a == b {
                return false;
            }
            if self.size[a] < self.size[b] {
                std::mem::swap(&mut a, &mut b);
            }
            self.parent[b] = a;
            self.size[a] += self.size[b];
            true
        }
    }
}
use forest::{DisjointSets, Edge};

/// The weight of a minimum spanning tree, if the graph is connected.
#[gpu_kernel]
fn kruskal(mut edges: [Edge; 14]) -> Option<u32> {
    edges.sort_unstable_by_key(|edge| edge.weight);
    let mut sets = DisjointSets::<NODES>::new();
    let mut total = 0;
    let mut components = NODES;
    for Edge { from, to, weight } in edges {
        if sets.union(from.into(), to.into()) {
            total += u32::from(weight);
            components -= 1;
        }
    }
    (components == 1).then_some(total)
}

#[test]
fn kruskal_matches() {
    let inputs = random(100, |rng| {
        std::array::from_fn(|_| Edge {
            from: rng.random_range(0..8),
            to: rng.random_range(0..8),
            weight: rng.random_range(1..500),
        })
    });
    check(Kruskal::new, kruskal, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Cycle {
    blocked: u16,
}

/// Kahn's algorithm. Bit `j` of `needs[i]` says that `j` comes before `i`.
#[gpu_kernel]
fn topological_order(needs: [u16; 12]) -> Result<[u8; 12], Cycle> {
    let mut order = [0; 12];
    let mut pending: u16 = (1 << needs.len()) - 1;
    for slot in &mut order {
        let ready = needs
            .iter()
            .enumerate()
            .position(|(node, &mask)| pending & (1 << node) != 0 && mask & pending == 0)
            .ok_or(Cycle { blocked: pending })?;
        pending &= !(1 << ready);
        *slot = ready as u8;
    }
    Ok(order)
}

#[test]
fn topological_order_matches() {
    let inputs = random(120, |rng| {
        std::array::from_fn(|node| {
            (0..12).filter(|&j| j != node && rng.random_bool(0.09)).map(|j| 1u16 << j).sum()
        })
    });
    check(TopologicalOrder::new, topological_order, &inputs);
}

/// How many nodes lie at each distance from `start`, in a graph stored as compressed rows.
#[gpu_kernel]
fn bfs_layers(start: u32, offsets: &[u32], targets: &[u32]) -> [u8; 6] {
    let mut layers = [0; 6];
    let mut queue = [(0u32, 0usize); 64];
    let (mut head, mut tail) = (0, 1);
    let mut seen = 1u64 << start;
    queue[0] = (start, 0);
    while head < tail {
        let (node, depth) = queue[head];
        head += 1;
        let Some(count) = layers.get_mut(depth) else { break };
        *count += 1;
        let row = offsets[node as usize] as usize..offsets[node as usize + 1] as usize;
        for &next in &targets[row] {
            if seen >> next & 1 == 0 {
                seen |= 1 << next;
                queue[tail] = (next, depth + 1);
                tail += 1;
            }
        }
    }
    layers
}

#[test]
fn bfs_layers_matches() {
    let mut offsets = vec![0];
    for degree in random(64, |rng| rng.random_range(1..4u32)) {
        offsets.push(offsets[offsets.len() - 1] + degree);
    }
    let targets = random(offsets[64] as usize, |rng| rng.random_range(0..64u32));
    check(
        |context| BfsLayers::new(context, &offsets, &targets),
        |start| bfs_layers(start, &offsets, &targets),
        &(0..64).collect::<Vec<u32>>(),
    );
}

/// Bit `j` of `links[i]` is a link from page `i` to page `j`.
#[gpu_kernel]
fn page_rank(links: [u8; NODES], damping: f64) -> [f64; NODES] {
    let n = NODES as f64;
    let mut rank = [n.recip(); NODES];
    for _ in 0..25 {
        let dangling: f64 =
            links.iter().zip(&rank).filter(|(out, _)| **out == 0).map(|(_, r)| r).sum();
        let mut next = [(1.0 - damping + damping * dangling) / n; NODES];
        for (&out, &score) in links.iter().zip(rank.iter()) {
            let mut rest = out;
            while rest != 0 {
                next[rest.trailing_zeros() as usize] +=
                    damping * score / f64::from(out.count_ones());
                rest &= rest - 1;
            }
        }
        rank = next;
    }
    rank
}

#[test]
fn page_rank_matches() {
    let inputs = random(80, |rng| {
        let links = std::array::from_fn(|_| rng.random::<u8>() & rng.random::<u8>());
        (links, rng.random_range(0.5..0.9))
    });
    Check::ulps(256).or_within(1e-9).run(PageRank::new, page_rank, &inputs);
}
