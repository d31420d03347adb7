//! Programs that some driver or shader compiler once got wrong, refused or took minutes over.

mod arithmetic;
mod barriers;
mod branches;
mod large_arrays;
