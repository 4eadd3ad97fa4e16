// Crawls a site with the JDK's HttpClient and lists the links that do not work.
//
//     ./weft run examples/LinkChecker.java URL [--limit REQUESTS] [--timeout SECONDS] [--deadline SECONDS]
//
// At most --limit requests (8) are in flight, and each has --timeout (10). At --deadline or on Ctrl-C the crawl is
// cancelled and reports what it has. Links to other sites are checked but not crawled. Pages are read as UTF-8.
// The exit status is 0 only if the crawl finished and every link works.

import dev.weft.sync.Context;
import dev.weft.sync.DeadlineExceededException;
import dev.weft.sync.Group;
import dev.weft.sync.WaitGroup;

import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;

import javax.swing.text.MutableAttributeSet;
import javax.swing.text.html.HTML;
import javax.swing.text.html.HTMLEditorKit;
import javax.swing.text.html.parser.ParserDelegator;

static final int MAX_PAGE = 8 << 20;
static final Pattern ILLEGAL_IN_URI = Pattern.compile("[^!-~]+|[\"<>\\\\^`{|}]|%(?!\\p{XDigit}{2})");

final Map<String, Integer> options = new HashMap<>(Map.of("--limit", 8, "--timeout", 10, "--deadline", 999_999_999));
final HttpClient client = HttpClient.newBuilder().followRedirects(HttpClient.Redirect.NORMAL).build();
final Set<URI> seen = ConcurrentHashMap.newKeySet();
final Set<String> broken = new ConcurrentSkipListSet<>();
final AtomicInteger checked = new AtomicInteger();

/** The origin of the first page, after any redirect. */
final AtomicReference<String> site = new AtomicReference<>("");

void main(String[] args) {
    if (!parse(args)) {
        System.err.println("usage: LinkChecker.java URL [--limit REQUESTS] [--timeout SECONDS] [--deadline SECONDS]");
        System.exit(2);
    }
    var crawl = Context.background().withTimeout(Duration.ofSeconds(option("--deadline")));
    var reported = new WaitGroup();
    reported.add(1);
    Runtime.getRuntime()
            .addShutdownHook(
                    new Thread(() -> {
                        crawl.cancel();
                        reported.await();
                    }));
    boolean finished = false;
    try (var group = Group.open(crawl, option("--limit"))) {
        follow(group, URI.create("http:/"), args[0], "the command line");
        group.await();
        finished = true;
    } catch (CancellationException _) {
        // The requests in flight have been abandoned, and count as neither good nor bad.
    } finally {
        broken.forEach(IO::println);
        IO.println(checked + " checked, " + broken.size() + " broken" + (finished ? "" : ", stopped early"));
        reported.done();
    }
    System.exit(finished && broken.isEmpty() ? 0 : 1);
}

boolean parse(String[] args) {
    for (int i = 1; i + 1 < args.length; i += 2) {
        if (!args[i + 1].matches("[1-9][0-9]{0,8}") || options.replace(args[i], Integer.valueOf(args[i + 1])) == null) {
            return false;
        }
    }
    return args.length % 2 == 1 && args[0].matches("(?i)https?://.+");
}

int option(String name) {
    return Objects.requireNonNull(options.get(name));
}

/** Called from a member, {@code go} queues at the limit, so the crawl cannot deadlock on itself. */
void follow(Group group, URI base, String href, Object source) {
    if (href.matches("(?is)\\s*(?!https?:)[a-z][a-z0-9+.-]*:.*")) {
        return; // mailto: and the like.
    }
    try {
        URI link = resolve(base, href);
        if (seen.add(link)) {
            group.go(() -> check(group, link, source));
        }
    } catch (URISyntaxException e) {
        report(escape(href), e.getReason(), source);
    }
}

void check(Group group, URI link, Object source) throws Exception {
    group.context().throwIfDone();
    try (var request = group.context().withTimeout(Duration.ofSeconds(option("--timeout")))) {
        request.run(() -> visit(group, link, source));
    } catch (DeadlineExceededException e) {
        group.context().throwIfDone(); // The deadline may be the whole crawl's.
        report(link, "timed out", source);
    } catch (IOException | IllegalArgumentException e) {
        report(link, e.getMessage() != null ? escapeControls(e.getMessage()) : e.getClass().getSimpleName(), source);
    }
    checked.incrementAndGet();
}

void visit(Group group, URI link, Object source) throws IOException, InterruptedException {
    var response = client.send(HttpRequest.newBuilder(link).build(), BodyHandlers.ofInputStream());
    try (InputStream body = response.body()) {
        URI page = response.uri();
        site.compareAndSet("", origin(page));
        String type = response.headers().firstValue("Content-Type").orElse("");
        if (response.statusCode() >= 300) {
            report(link, "status " + response.statusCode(), source);
        } else if (type.matches("(?i)text/html.*") && origin(page).equals(site.get())) {
            byte[] html = body.readNBytes(MAX_PAGE);
            if (body.read() >= 0) {
                throw new IOException("the page is larger than " + (MAX_PAGE >> 20) + " MiB");
            }
            var links = new Links();
            new ParserDelegator().parse(new StringReader(new String(html, StandardCharsets.UTF_8)), links, true);
            URI base = resolve(page, links.base);
            links.found.forEach(href -> follow(group, base, href, page));
        }
    } catch (URISyntaxException e) {
        throw new IOException("the page has a bad <base>: " + e.getReason(), e);
    }
}

void report(Object link, String problem, Object source) {
    broken.add(link + ": " + problem + " (linked from " + source + ")");
}

String origin(URI uri) {
    return (uri.getScheme() + "://" + uri.getRawAuthority()).toLowerCase(Locale.ROOT);
}

/** Resolves as a browser does, where {@link URI} follows an older standard. The fragment is dropped. */
URI resolve(URI base, String href) throws URISyntaxException {
    String target = escape(href.strip().replaceFirst("(?s)#.*", ""));
    if (target.isEmpty()) {
        return base;
    }
    URI link =
            base.resolve(new URI(target.startsWith("?") ? base.toString().replaceFirst("\\?.*", "") + target : target));
    return new URI(link.normalize().toString().replaceFirst("^(\\w+://[^/?]*)(/\\.\\.(?=/|\\?|$))*+/?", "$1/"));
}

String escape(String href) {
    return ILLEGAL_IN_URI
            .matcher(href)
            .replaceAll(match ->
                    HexFormat.of()
                            .withPrefix("%")
                            .withUpperCase()
                            .formatHex(match.group().getBytes(StandardCharsets.UTF_8)));
}

/** An error can quote what a server sent. */
String escapeControls(String message) {
    return message.replaceAll("\\p{Cc}", "?");
}

static final class Links extends HTMLEditorKit.ParserCallback {
    final List<String> found = new ArrayList<>();
    String base = "";

    @Override
    public void handleStartTag(HTML.Tag tag, MutableAttributeSet attributes, int position) {
        for (HTML.Attribute name : List.of(HTML.Attribute.HREF, HTML.Attribute.SRC)) {
            if (attributes.getAttribute(name) instanceof String value) {
                if (tag.equals(HTML.Tag.BASE)) {
                    base = value;
                } else {
                    found.add(value);
                }
            }
        }
    }

    @Override
    public void handleSimpleTag(HTML.Tag tag, MutableAttributeSet attributes, int position) {
        handleStartTag(tag, attributes, position);
    }
}
