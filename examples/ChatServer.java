// A chat room. One goroutine owns the list of members, and each member has one that reads and one that writes.
//
//     ./weft run examples/ChatServer.java [PORT]
//     nc localhost 7000
//
// A member who stops reading is evicted. On Ctrl-C everyone gets what is queued for them and a goodbye.

import static dev.weft.Weft.*;

import dev.weft.chan.Chan;
import dev.weft.chan.Selected.*;
import dev.weft.net.Conn;
import dev.weft.net.Listener;
import dev.weft.sync.Context;
import dev.weft.sync.WaitGroup;

static final int OUTBOX = 256;
static final int MAX_LINE = 1000;

/** For how long a member whose outbox is full may hold up the room. */
static final Duration PATIENCE = Duration.ofSeconds(1);

/** How long a member who is leaving has to take the last lines. */
static final Duration FAREWELL = Duration.ofSeconds(2);

record Member(String name, Conn conn, Chan<String> outbox) {}

sealed interface Event {}

record Joined(Member member) implements Event {}

record Said(Member member, String text) implements Event {}

record Left(Member member) implements Event {}

final Chan<Event> events = chan();
final Context.Cancellable open = Context.background().withCancel();

/** Only the room's goroutine touches this. */
final Set<Member> members = new LinkedHashSet<>();

void main(String[] args) throws IOException {
    String port = args.length == 0 ? "7000" : args[0];
    if (args.length > 1 || !port.matches("[0-9]{1,5}") || Integer.parseInt(port) > 65_535) {
        System.err.println("usage: ChatServer.java [PORT]");
        System.exit(2);
    }
    var listener = Listener.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(port)));
    var everyone = new WaitGroup();
    open.onDone(listener::close);
    everyone.go(this::runRoom);
    everyone.go(() -> admit(listener, everyone));
    Runtime.getRuntime()
            .addShutdownHook(
                    new Thread(() -> {
                        open.cancel();
                        everyone.await();
                        IO.println("stopped");
                    }));
    IO.println("listening on port " + listener.address().getPort());
    everyone.await();
}

void admit(Listener listener, WaitGroup everyone) {
    for (int guests = 0; ; ) {
        try {
            Conn conn = listener.accept();
            if (conn == null) {
                return;
            }
            var member = new Member("guest-" + ++guests, conn, chan(OUTBOX));
            everyone.go(() -> serve(member));
        } catch (IOException e) {
            System.err.println(e.getMessage());
            sleep(Duration.ofMillis(200)); // Out of descriptors, most likely. Newcomers wait until somebody leaves.
        }
    }
}

void runRoom() {
    while (select(events, open.done()) instanceof First(var event)) {
        switch (event) {
            case Joined(var member) -> {
                members.add(member);
                broadcast("* " + member.name() + " joined");
            }
            case Said(var member, var text) when members.contains(member) -> broadcast(member.name() + ": " + text);
            case Left(var member) when members.remove(member) -> {
                dismiss(member, FAREWELL);
                broadcast("* " + member.name() + " left");
            }
            default -> {} // From a member who has been evicted.
        }
    }
    broadcast("* the server is shutting down");
    members.forEach(member -> dismiss(member, FAREWELL));
}

void broadcast(String line) {
    var slow = new ArrayList<>(members);
    slow.removeIf(member -> member.outbox().trySend(line));
    if (slow.isEmpty()) {
        return;
    }
    try (var patience = Context.background().withTimeout(PATIENCE)) {
        slow.removeIf(member -> deliver(member, line, patience));
    }
    slow.forEach(members::remove);
    slow.forEach(member -> dismiss(member, Duration.ZERO));
    slow.forEach(member -> broadcast("* " + member.name() + " was too slow and has been evicted"));
}

boolean deliver(Member member, String line, Context patience) {
    // Patience may have run out on somebody else while this member caught up.
    return select(member.outbox().sending(line), patience.done()) instanceof First || member.outbox().trySend(line);
}

/** The deadline reaches a read or write that is already waiting, so the room itself never waits for a socket. */
void dismiss(Member member, Duration grace) {
    member.outbox().close();
    member.conn().setDeadline(now().plus(grace));
}

void serve(Member member) throws IOException {
    try (Conn conn = member.conn()) {
        if (tell(new Joined(member))) {
            var writer = new WaitGroup();
            writer.go(() -> writeLines(member));
            readLines(member, new BufferedReader(new InputStreamReader(conn.in(), StandardCharsets.UTF_8), 256));
            tell(new Left(member));
            writer.await();
        }
    }
}

/** Reads to the end even during shutdown: to close with input unread would reset, and could lose the goodbye. */
void readLines(Member member, Reader in) {
    var line = new StringBuilder();
    try {
        for (int c = in.read(); c >= 0; c = in.read()) {
            if (c == '\n' || (line.length() >= MAX_LINE && !Character.isLowSurrogate((char) c))) {
                say(member, line);
            }
            if (c == '\t' || !Character.isISOControl(c)) { // Nobody gets to drive the others' terminals.
                line.append((char) c);
            }
        }
        say(member, line);
    } catch (IOException _) {
        // Reset or dismissed: either way the member has left.
    }
}

void say(Member member, StringBuilder line) {
    if (!line.isEmpty()) {
        tell(new Said(member, line.toString()));
        line.setLength(0);
    }
}

void writeLines(Member member) {
    try {
        for (String line : member.outbox()) {
            member.conn().out().write((line + "\n").getBytes(StandardCharsets.UTF_8));
        }
        member.conn().closeWrite();
    } catch (IOException _) {
        member.conn().setReadDeadline(now()); // The reader then tells the room.
        member.outbox().forEach(_ -> {});
    }
}

/** Returns false if the room has closed. */
boolean tell(Event event) {
    return select(events.sending(event), open.done()) instanceof First;
}
