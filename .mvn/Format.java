import com.google.googlejavaformat.java.Main;

/** Runs google-java-format over every Java file under the working directory: {@code check} or {@code apply}. */
void main(String[] args) throws Exception {
    boolean apply = args[0].equals("apply");
    var arguments = new ArrayList<>(List.of("--aosp", "--max-line-length=120", "--skip-reflowing-long-strings"));
    arguments.addAll(apply ? List.of("--replace") : List.of("--dry-run", "--set-exit-if-changed"));
    collect(Path.of("."), arguments);
    var formatter = new Main(new PrintWriter(System.out, true), new PrintWriter(System.err, true), System.in);
    int status = formatter.format(arguments.toArray(String[]::new));
    if (status != 0 && !apply) {
        System.err.println("The files above are not formatted. Run: mvn -N validate exec:exec@format");
    }
    System.exit(status);
}

void collect(Path directory, List<String> files) throws IOException {
    try (var entries = Files.newDirectoryStream(directory)) {
        for (Path entry : entries) {
            String name = entry.getFileName().toString();
            if (name.endsWith(".java")) {
                files.add(entry.toString());
            } else if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)
                    && !Set.of("target", ".git", ".weft").contains(name)) {
                collect(entry, files);
            }
        }
    }
}
