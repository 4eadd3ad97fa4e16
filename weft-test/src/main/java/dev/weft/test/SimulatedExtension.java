package dev.weft.test;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotatedMethods;
import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;

import dev.weft.sched.Task;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.opentest4j.TestAbortedException;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs a {@link Simulated} test. JUnit lets an invocation proceed only once, so this calls the methods itself. */
final class SimulatedExtension implements InvocationInterceptor {
    @Override
    public void interceptBeforeEachMethod(
            Invocation<@Nullable Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
        invocation.skip();
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<@Nullable Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
        invocation.skip();
    }

    @Override
    public void interceptTestMethod(
            Invocation<@Nullable Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
        invocation.skip();
        Simulated settings = findAnnotation(call.getExecutable(), Simulated.class).orElseThrow();
        var limits = new Limits(settings.steps(), Duration.ofSeconds(settings.stallSeconds()));
        Task task = task(call, context);
        try {
            if (settings.seeds().length == 0) {
                Simulation.explore(settings.schedules(), limits, task);
            }
            for (long seed : settings.seeds()) {
                Simulation.run(seed, limits, task);
            }
        } catch (SimulationError e) {
            if (e.getCause() instanceof TestAbortedException assumption) {
                throw assumption;
            }
            throw e;
        }
    }

    private static Task task(ReflectiveInvocationContext<Method> call, ExtensionContext context) {
        List<Object> instances = context.getRequiredTestInstances().getAllInstances();
        var body = fixtures(context, instances, BeforeEach.class, HierarchyTraversalMode.TOP_DOWN);
        Object[] arguments = call.getArguments().toArray();
        body.add(() -> ReflectionSupport.invokeMethod(call.getExecutable(), instances.getLast(), arguments));
        var after = fixtures(context, instances.reversed(), AfterEach.class, HierarchyTraversalMode.BOTTOM_UP);
        return () -> runThen(body, after);
    }

    /** Each of {@code after} runs whatever happens, and the first failure suppresses later ones. */
    private static void runThen(List<Runnable> body, List<Runnable> after) throws Exception {
        if (after.isEmpty()) {
            body.forEach(Runnable::run);
            return;
        }
        try (AutoCloseable _ = after.getLast()::run) {
            runThen(body, after.subList(0, after.size() - 1));
        }
    }

    private static List<Runnable> fixtures(
            ExtensionContext context,
            List<Object> instances,
            Class<? extends Annotation> kind,
            HierarchyTraversalMode order) {
        var calls = new ArrayList<Runnable>();
        for (Object instance : instances) {
            for (Method method : findAnnotatedMethods(instance.getClass(), kind, order)) {
                calls.add(() -> context.getExecutableInvoker().invoke(method, instance));
            }
        }
        return calls;
    }
}
