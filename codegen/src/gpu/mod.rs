//! From the core IR to a validated naga module and its WGSL.
