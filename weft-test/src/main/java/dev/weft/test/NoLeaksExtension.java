package dev.weft.test;

import static org.junit.platform.commons.support.AnnotationSupport.findAnnotation;
import static org.junit.platform.commons.support.AnnotationSupport.isAnnotated;

import dev.weft.sched.Dump;
import dev.weft.sched.GoroutineInfo;
import dev.weft.sched.Scheduler;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a {@link NoLeaks} test on a scheduler of its own, and looks at what is left there. */
final class NoLeaksExtension implements BeforeEachCallback, AfterEachCallback, InvocationInterceptor {
    private static final ExtensionContext.Namespace NAMESPACE =
            ExtensionContext.Namespace.create(NoLeaksExtension.class);

    @Override
    public void beforeEach(ExtensionContext context) {
        if (!isAnnotated(context.getTestMethod(), Simulated.class)) { // A simulation has its own check.
            context.getStore(NAMESPACE).put(Scheduler.class, Scheduler.builder().build());
        }
    }

    @Override
    public void afterEach(ExtensionContext context) throws InterruptedException {
        try (Scheduler scheduler = context.getStore(NAMESPACE).remove(Scheduler.class, Scheduler.class)) {
            if (scheduler == null) {
                return;
            }
            long patience = TimeUnit.MILLISECONDS.toNanos(settings(context).patienceMillis());
            long start = System.nanoTime();
            while (scheduler.stats().goroutines() > 0 && System.nanoTime() - start < patience) {
                Thread.sleep(1);
            }
            List<GoroutineInfo> left = scheduler.goroutines();
            if (!left.isEmpty()) {
                throw new AssertionError("The test left goroutines behind:\n\n" + Dump.format(left));
            }
        }
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<@Nullable Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        proceed(invocation, context);
    }

    @Override
    public void interceptTestMethod(
            Invocation<@Nullable Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        proceed(invocation, context);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<@Nullable Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        proceed(invocation, context);
    }

    @Override
    public <T extends @Nullable Object> T interceptTestFactoryMethod(
            Invocation<T> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        return proceed(invocation, context);
    }

    @Override
    public void interceptDynamicTest(
            Invocation<@Nullable Void> invocation, DynamicTestInvocationContext call, ExtensionContext context)
            throws Throwable {
        proceed(invocation, context);
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<@Nullable Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        proceed(invocation, context);
    }

    private static <T extends @Nullable Object> T proceed(Invocation<T> invocation, ExtensionContext context)
            throws Throwable {
        Scheduler scheduler = context.getStore(NAMESPACE).get(Scheduler.class, Scheduler.class);
        if (scheduler == null) {
            return invocation.proceed();
        }
        return scheduler.call(() -> attempt(invocation)).proceed();
    }

    /** Returns what repeats the outcome, so that a checked failure reaches JUnit unwrapped. */
    private static <T extends @Nullable Object> Invocation<T> attempt(Invocation<T> invocation) {
        try {
            T result = invocation.proceed();
            return () -> result;
        } catch (Throwable t) {
            return () -> {
                throw t;
            };
        }
    }

    private static NoLeaks settings(ExtensionContext context) {
        return findAnnotation(context.getElement(), NoLeaks.class)
                .orElseGet(() -> settings(context.getParent().orElseThrow()));
    }
}
