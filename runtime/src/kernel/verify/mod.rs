//! A kernel value's `verify`, which gathers the inputs and runs them on its own device.

mod grid;
mod map;
