export void run(uniform int first, uniform int end, uniform int size,
                uniform float output[][3], const uniform uint8 pixels[][3]) {
    foreach (i = first ... end) {
        float red = pixels[i][0], green = pixels[i][1], blue = pixels[i][2];
        float most = max(max(red, green), blue);
        float spread = most - min(min(red, green), blue), sixths = 0, saturation = 0;
        if (spread != 0) {
            if (most == red) sixths = (green - blue) / spread;
            else if (most == green) sixths = 2 + (blue - red) / spread;
            else sixths = 4 + (red - green) / spread;
            saturation = spread / most;
        }
        output[i][0] = 60 * (sixths < 0 ? sixths + 6 : sixths);
        output[i][1] = saturation;
        output[i][2] = most;
    }
}
