//! The suite: one binary, with one module for each topic.

mod checking;
mod cpu;
mod devices;
mod language;
mod linking;
mod numbers;
mod numbers;
mod pipelines;
mod pipelines;
mod grid;
mod pipelines;
mod runtime;
