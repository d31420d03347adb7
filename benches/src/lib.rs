//! The workloads and their baselines.
