//! Adds up the sales of each shop over ten million rows, and finds the ten best shops.

use std::{cmp::Reverse, collections::HashMap, process::ExitCode, time::Instant};
use twinkernel::{algorithms, prelude::*, random::Rng};
use twinkernel_examples::Result;

#[gpu_kernel]
fn add(a: u64, b: u64) -> u64 {
    a + b
}

fn main() -> ExitCode {
    let about = "Groups random sales by shop, and checks the top ten against a HashMap.";
    twinkernel_examples::run(about, [("ROWS", 10_000_000), ("SHOPS", 100_000)], |[rows, shops]| {
        let mut random = Rng::new(1, 0);
        let mut sale = |_| (random.below(shops), u64::from(random.below(10_000)));
        let (shops, cents): (Vec<_>, Vec<_>) = (0..rows).map(&mut sale).unzip();
        let context = ComputeContext::new()?;
        println!("device   {}", context.device());

        let started = Instant::now();
        let best = top_ten(&context, &shops, &cents)?;
        println!("grouped  {rows} rows in {:.2?}, with their upload", started.elapsed());
        let started = Instant::now();
        let expected = top_ten_by_hashing(&shops, &cents);
        println!("HashMap  {:.2?} on one thread", started.elapsed());

        best.iter().for_each(|(shop, cents)| println!("shop {shop:>10}  {cents:>14} cents"));
        if best == expected { Ok(()) } else { Err("the two lists differ".into()) }
    })
}

fn top_ten(context: &ComputeContext, shops: &[u32], cents: &[u64]) -> Result<Vec<(u32, u64)>> {
    let (mut shops, mut cents) = (context.upload(shops)?, context.upload(cents)?);
    algorithms::sort_by_key(&mut shops, &mut cents)?;

    let (mut unique, mut totals) = (context.zeros(shops.len())?, context.zeros(shops.len())?);
    let (add, mut count) = (Add::new(context), context.zeros(1)?);
    algorithms::reduce_by_key(&shops, &cents, &add, &mut unique, &mut totals, &mut count)?;
    let count = count.read().wait()?[0] as usize;

    let wanted = count.min(10);
    let (mut best, mut places) = (context.zeros(wanted)?, context.zeros(wanted)?);
    let mut best_shops = context.zeros(wanted)?;
    algorithms::top_k(&totals.slice(..count), &mut best, &mut places)?;
    algorithms::gather(&unique, &places, &mut best_shops)?;
    Ok(best_shops.read().wait()?.into_iter().zip(best.read().wait()?).collect())
}

fn top_ten_by_hashing(shops: &[u32], cents: &[u64]) -> Vec<(u32, u64)> {
    let mut totals = HashMap::new();
    shops.iter().zip(cents).for_each(|(&shop, cents)| *totals.entry(shop).or_insert(0) += cents);
    let mut best = Vec::from_iter(totals);
    best.sort_unstable_by_key(|&(shop, cents)| (Reverse(cents), shop));
    best.truncate(10);
    best
}
