//! Inference and training for small models.

use twinkernel_tests::prelude::*;

#[gpu]
mod network {
    pub fn dot(a: &[f32], b: &[f32]) -> f32 {
        debug_assert_eq!(a.len(), b.len());
        a.iter().zip(b).map(|(x, y)| x * y).sum()
    }

    #[derive(Clone, Copy, Debug)]
    pub struct Dense<const IN: usize, const OUT: usize> {
        pub weights: [[f32; IN]; OUT],
        pub bias: [f32; OUT],
    }

    impl<const IN: usize, const OUT: usize> Dense<IN, OUT> {
        pub fn forward(&self, input: &[f32; IN]) -> [f32; OUT] {
            let mut output = self.bias;
            for (value, row) in output.iter_mut().zip(&self.weights) {
                *value += dot(row, input);
            }
            output
        }
    }
}
use network::{Dense, dot};

#[gpu]
fn softmax(logits: &mut [f32]) {
    let largest = logits.iter().copied().reduce(f32::max).unwrap_or_default();
    logits.iter_mut().for_each(|x| *x = (*x - largest).exp());
    let total: f32 = logits.iter().sum();
    for x in logits {
        *x /= total;
    }
}

#[gpu]
fn gelu(x: f32) -> f32 {
    0.5 * x * (1.0 + (0.797_884_6 * (x + 0.044_715 * x.powi(3))).tanh())
}

#[gpu_kernel]
fn classify(features: [f32; 4], hidden: Dense<4, 6>, head: Dense<6, 3>) -> [f32; 3] {
    let activations = hidden.forward(&features).map(gelu);
    let mean_square = dot(&activations, &activations) / activations.len() as f32;
    let mut scores = head.forward(&activations.map(|a| a / (mean_square + 1e-5).sqrt()));
    softmax(&mut scores);
    scores
}

#[test]
fn classify_matches() {
    let inputs = random(60, |rng| {
        let hidden = Dense { weights: rng.random(), bias: [-0.5; 6] };
        (rng.random(), hidden, Dense { weights: rng.random(), bias: rng.random() })
    });
    Check::ulps(256).or_within(1e-4).run(Classify::new, classify, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
enum Node {
    Split { feature: usize, threshold: f32, left: u16, right: u16 },
    Leaf(f32),
}

/// The probability that a boosted ensemble gives to the positive class. A missing value goes left.
#[gpu_kernel]
fn boosted_trees(features: [Option<f32>; 3], nodes: &[Node], roots: &[u16]) -> f32 {
    let mut margin = 0.0;
    for &root in roots {
        let mut node = &nodes[root as usize];
        margin += loop {
            match *node {
                Node::Leaf(value) => break value,
                Node::Split { feature, threshold, left, right } => {
                    let goes_right = matches!(features[feature], Some(x) if x >= threshold);
                    node = &nodes[usize::from(if goes_right { right } else { left })];
                }
            }
        };
    }
    1.0 / (1.0 + f32::exp(-margin))
}

#[test]
fn boosted_trees_matches() {
    let nodes = [
        Node::Split { feature: 0, threshold: 0.5, left: 1, right: 2 },
        Node::Leaf(-0.8),
        Node::Split { feature: 1, threshold: 0.3, left: 3, right: 4 },
        Node::Leaf(0.1),
        Node::Leaf(1.2),
        Node::Split { feature: 2, threshold: 0.6, left: 6, right: 7 },
        Node::Leaf(0.4),
        Node::Leaf(-0.3),
    ];
    let roots = [0, 5];
    Check::ulps(256).or_within(1e-4).run(
        |context| BoostedTrees::new(context, &nodes, &roots),
        |features| boosted_trees(features, &nodes, &roots),
        &random(100, |rng| std::array::from_fn(|_| rng.random_bool(0.85).then(|| rng.random()))),
    );
}

#[gpu]
fn squared_distance<const D: usize>(a: &[f64; D], b: &[f64; D]) -> f64 {
    a.iter().zip(b.iter()).map(|(&a, &b)| (a - b) * (a - b)).sum()
}

#[gpu_kernel]
fn k_means(points: [[f64; 2]; 16]) -> ([[f64; 2]; 3], [usize; 16]) {
    let mut centers = [points[0], points[5], points[10]];
    let mut labels = [3; 16];
    for _ in 0..20 {
        let assigned = points.map(|point| {
            centers
                .iter()
                .map(|center| squared_distance(center, &point))
                .enumerate()
                .min_by(|(_, a), (_, b)| a.total_cmp(b))
                .map(|(label, _)| label)
                .expect("there is at least one center")
        });
        if assigned == labels {
            break;
        }
        labels = assigned;
        for (label, center) in centers.iter_mut().enumerate() {
            let (sum, count) = points
                .iter()
                .zip(&labels)
                .filter(|&(_, &l)| l == label)
                .fold(([0.0; 2], 0), |([x, y], n), (p, _)| ([x + p[0], y + p[1]], n + 1));
            if count > 0 {
                *center = sum.map(|total| total / f64::from(count));
            }
        }
    }
    (centers, labels)
}

#[test]
fn k_means_matches() {
    let inputs = random(60, |rng| rng.random::<[[f64; 2]; 16]>());
    Check::ulps(256).or_within(1e-9).run(KMeans::new, k_means, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Example {
    features: [f64; 3],
    positive: bool,
}

/// Trains by gradient descent with momentum, and returns the weights and the last epoch's loss.
#[gpu_kernel]
fn logistic_regression(rate: f64, decay: f64, examples: &[Example]) -> ([f64; 3], f64) {
    let (mut weights, mut velocity) = ([0.0; 3], [0.0; 3]);
    let mut loss = f64::NAN;
    for _epoch in 0..15 {
        loss = 0.0;
        for batch in examples.chunks(8) {
            let mut gradient = weights.map(|w| decay * w);
            for Example { features, positive } in batch {
                let sign = if *positive { 1.0 } else { -1.0 };
                let margin = sign * features.iter().zip(weights).map(|(x, w)| x * w).sum::<f64>();
                loss += (-margin).exp().ln_1p();
                for (g, x) in gradient.iter_mut().zip(features) {
                    *g -= sign * x / (1.0 + margin.exp()) / batch.len() as f64;
                }
            }
            for ((w, v), g) in weights.iter_mut().zip(&mut velocity).zip(gradient) {
                *v = 0.9 * *v - rate * g;
                *w += *v;
            }
        }
    }
    (weights, loss / examples.len() as f64)
}

#[test]
fn logistic_regression_matches() {
    let examples = random(20, |rng| {
        let (a, b) = rng.random::<(f64, f64)>();
        Example { features: [a, b, 1.0], positive: a + rng.random_range(-0.2..0.2) > b }
    });
    Check::ulps(256).or_within(1e-9).run(
        |context| LogisticRegression::new(context, &examples),
        |rate, decay| logistic_regression(rate, decay, &examples),
        &random(50, |rng| (rng.random_range(0.01..0.3), rng.random_range(0.0..0.05))),
    );
}

#[gpu]
const CLASSES: usize = 4;

/// The mean F1 score of the classes that occur.
#[gpu_kernel]
fn macro_f1(truth: [u8; 24], predicted: [u8; 24]) -> f32 {
    let mut confusion = [[0u32; CLASSES]; CLASSES];
    for (actual, guess) in truth.into_iter().zip(predicted) {
        confusion[actual as usize][guess as usize] += 1;
    }
    assert_eq!(confusion.iter().flatten().sum::<u32>() as usize, truth.len());
    let (mut total, mut classes) = (0.0, 0u8);
    for (class, row) in confusion.iter().enumerate() {
        let actual: u32 = row.iter().sum();
        let guessed: u32 = confusion.iter().map(|row| row[class]).sum();
        if actual + guessed > 0 {
            total += 2.0 * row[class] as f32 / (actual + guessed) as f32;
            classes += 1;
        }
    }
    total / f32::from(classes)
}

#[test]
fn macro_f1_matches() {
    let inputs = random(100, |rng| {
        let truth = rng.random::<[u8; 24]>().map(|byte| byte % 4);
        (
            truth,
            truth.map(|class| if rng.random_bool(0.7) { class } else { rng.random_range(0..4) }),
        )
    });
    Check::ulps(256).or_within(1e-4).run(MacroF1::new, macro_f1, &inputs);
}
