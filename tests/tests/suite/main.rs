//! The suite: one binary, with one module for each topic.

mod checking;
mod cpu;
mod devices;
mod grid;
mod language;
mod linking;
mod numbers;
mod pipelines;
mod runtime;
