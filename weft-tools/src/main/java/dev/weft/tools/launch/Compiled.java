package dev.weft.tools.launch;

import java.nio.file.Path;
import java.util.List;

/**
 * A compiled source file.
 *
 * @param jar its classes, and those of the sibling sources that it uses; never changes once written
 * @param sourceRoot the directory of the unnamed package, where siblings and resources are found
 * @param mainCandidates the classes to search for a main method, in order
 */
record Compiled(Path jar, Path sourceRoot, List<String> mainCandidates) {}
