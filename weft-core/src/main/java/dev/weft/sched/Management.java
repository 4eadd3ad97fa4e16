package dev.weft.sched;

import dev.weft.internal.sched.Engine;

import java.lang.management.ManagementFactory;

import javax.management.InstanceAlreadyExistsException;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.ObjectName;

/** A scheduler's MBean. All use of JMX is here, so that it loads only when asked for. */
final class Management implements SchedulerMXBean {
    private final Scheduler scheduler;

    private Management(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    static String register(Engine engine) {
        Scheduler scheduler = Scheduler.of(engine);
        String name = "dev.weft:type=Scheduler,name=" + scheduler.name();
        try {
            ManagementFactory.getPlatformMBeanServer().registerMBean(new Management(scheduler), new ObjectName(name));
        } catch (InstanceAlreadyExistsException e) {
            return name;
        } catch (JMException e) {
            throw new IllegalStateException("Cannot register " + name, e);
        }
        engine.afterClose.add(() -> unregister(name));
        if (engine.isClosing()) {
            unregister(name);
        }
        return name;
    }

    private static void unregister(String name) {
        try {
            ManagementFactory.getPlatformMBeanServer().unregisterMBean(new ObjectName(name));
        } catch (InstanceNotFoundException e) {
            // Somebody else has done it.
        } catch (JMException e) {
            throw new IllegalStateException("Cannot unregister " + name, e);
        }
    }

    @Override
    public Stats getStats() {
        return scheduler.stats();
    }

    @Override
    public int getProcs() {
        return scheduler.procs();
    }

    @Override
    public void setProcs(int procs) {
        scheduler.setProcs(procs);
    }

    @Override
    public String dump() {
        return scheduler.dump();
    }

    @Override
    public String leaks() {
        return Dump.format(scheduler.leaks());
    }
}
