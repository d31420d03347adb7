export void run(uniform int first, uniform int end, uniform int size,
                uniform uint8 output[], const uniform uint32 pixels[]) {
    foreach (i = first ... end) {
        uint32 pixel = pixels[i];
        uint32 red = pixel & 255, green = pixel >> 8 & 255, blue = pixel >> 16 & 255;
        output[i] = (77 * red + 150 * green + 29 * blue) >> 8;
    }
}
