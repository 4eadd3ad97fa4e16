package dev.weft.internal.diag;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

import java.util.List;

/** The flight recorder's event types. They are committed a little after the fact, so each has a time of its own. */
final class Events {
    static final List<Class<? extends Event>> ALL =
            List.of(Start.class, Run.class, Wake.class, Steal.class, Handoff.class, Syscall.class, WaitSite.class);

    private Events() {}

    @Category("Weft")
    @StackTrace(false)
    abstract static class Base extends Event {
        @Label("Time")
        @Description("When it happened, on Weft's monotonic clock")
        @Timespan
        long time;

        @Label("Scheduler")
        String scheduler = "";

        @Label("Processor")
        @Description("The P's number, or -1")
        int proc;

        @Label("Goroutine")
        @Description("Its id, or 0 for a virtual thread that inherited the scheduler")
        long goroutine;
    }

    @Name("dev.weft.Start")
    @Label("Goroutine Start")
    static final class Start extends Base {
        long parent;
        String name = "";
    }

    @Name("dev.weft.Run")
    @Label("Goroutine Run")
    @Description("One turn on an OS thread")
    static final class Run extends Base {
        @Timespan long length;

        @Description("ended, preempted, yielded, running (the turn goes on), parked (in the JDK) or a wait reason")
        String outcome = "";
    }

    @Name("dev.weft.Wake")
    @Label("Goroutine Wake")
    static final class Wake extends Base {
        @Description("The waker's id, or 0 for a timer, a socket or another thread")
        long by;
    }

    @Name("dev.weft.Steal")
    @Label("Steal")
    static final class Steal extends Base {
        int victim;
    }

    @Name("dev.weft.Handoff")
    @Label("Hand-off")
    @Description("The monitor took a P from a thread that was blocked or would not give way")
    static final class Handoff extends Base {}

    @Name("dev.weft.Syscall")
    @Label("Blocking Call")
    static final class Syscall extends Base {
        @Timespan long length;
    }

    @Name("dev.weft.WaitSite")
    @Label("Wait Site")
    @Description("Where a parked goroutine was found waiting")
    static final class WaitSite extends Base {
        String reason = "";
        String site = "";
    }

    @Name("dev.weft.Totals")
    @Label("Trace Totals")
    @Description("How many events there have been since tracing began, and how many of them were dropped")
    @Category("Weft")
    @StackTrace(false)
    @Period("endChunk")
    static final class Totals extends Event {
        long events;
        long dropped;
    }
}
