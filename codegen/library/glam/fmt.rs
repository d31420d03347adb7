//! How glam's types are shown.

impl<V: NumberVector> Debug for V {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        intrinsic::show_type_name::<V>();
        intrinsic::open_tuple("", f);
        for component in self.to_array() {
            debug_entry("", &component, f);
        }
        Ok(intrinsic::close())
    }
}

impl<V: NumberVector> Display for V {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        let plain = Formatter { flags: ' ' as u32, width: u32::MAX, precision: f.precision };
        f.write_str("[");
        for (position, component) in self.to_array().iter().enumerate() {
            f.write_str(if position == 0 { "" } else { ", " });
            intrinsic::show_display(component, &plain);
        }
        f.write_str("]")
    }
}

impl Debug for Quat {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        intrinsic::show_type_name::<Quat>();
        f.debug_tuple("").field(&self.x).field(&self.y).field(&self.z).field(&self.w).finish()
    }
}
