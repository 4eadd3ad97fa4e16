package dev.weft.internal.jdk;

import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;
import static java.lang.invoke.MethodType.methodType;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The two classes that javac cannot compile for us. */
final class Generated {
    private static final ClassDesc CONTAINER = ClassDesc.of(Generated.class.getPackageName(), "Goroutines");
    private static final ClassDesc PROBE = ClassDesc.of(Generated.class.getPackageName(), "StackProbe");

    /** Enough eight-byte slots for a frame of just over one 4 KiB page. */
    private static final int PROBE_SLOTS = 520;

    private Generated() {}

    /**
     * The constructor of a {@code ThreadContainer} whose {@code threads()} asks a supplier. The JDK's own containers
     * hold threads strongly, which would hide stuck goroutines from the collector, and pay for a hash set.
     */
    static MethodHandle containerConstructor(Class<?> container) throws ReflectiveOperationException {
        ClassDesc base = ClassDesc.of(container.getName());
        Lookup lookup = define(CONTAINER, type -> buildContainer(type, base));
        return lookup.findConstructor(lookup.lookupClass(), methodType(void.class, Supplier.class));
    }

    private static void buildContainer(ClassBuilder type, ClassDesc base) {
        ClassDesc supplier = ClassDesc.of("java.util.function.Supplier");
        ClassDesc stream = ClassDesc.of("java.util.stream.Stream");
        Consumer<CodeBuilder> constructor =
                code -> {
                    code.aload(0).iconst_1().invokespecial(base, INIT_NAME, MethodTypeDesc.of(CD_void, CD_boolean));
                    code.aload(0).aload(1).putfield(CONTAINER, "threads", supplier).return_();
                };
        Consumer<CodeBuilder> threads =
                code -> {
                    code.aload(0).getfield(CONTAINER, "threads", supplier);
                    code.invokeinterface(supplier, "get", MethodTypeDesc.of(CD_Object)).checkcast(stream).areturn();
                };
        type.withSuperclass(base).withField("threads", supplier, ACC_FINAL);
        type.withMethodBody(INIT_NAME, MethodTypeDesc.of(CD_void, supplier), ACC_PUBLIC, constructor);
        type.withMethodBody("name", MethodTypeDesc.of(CD_String), ACC_PUBLIC, code -> code.ldc("weft").areturn());
        type.withMethodBody("threads", MethodTypeDesc.of(stream), ACC_PUBLIC, threads);
    }

    /**
     * A method that does nothing in a page-sized frame, so that a stack overflow strikes before an operation has taken
     * a lock or claimed a waiter, and never halfway through.
     *
     * <p>The interpreter allocates the frame. Compiled code does not, but HotSpot makes it touch as much stack as it
     * would need to fall back to the interpreter; the branch that is never taken keeps that fall-back alive. The price
     * is one more store in the prologue of the method that inlines the probe.
     */
    static MethodHandle stackProbe() throws ReflectiveOperationException {
        Lookup lookup = define(PROBE, Generated::buildProbe);
        return lookup.findStatic(lookup.lookupClass(), "probe", methodType(void.class));
    }

    private static void buildProbe(ClassBuilder type) {
        Consumer<CodeBuilder> probe =
                code -> {
                    Label done = code.newLabel();
                    code.getstatic(PROBE, "never", CD_boolean).ifeq(done);
                    code.iconst_0()
                            .istore(PROBE_SLOTS)
                            .invokestatic(ClassDesc.of("java.lang.Thread"), "dumpStack", MTD_void);
                    code.labelBinding(done).return_();
                };
        type.withField("never", CD_boolean, ACC_STATIC).withMethodBody("probe", MTD_void, ACC_STATIC, probe);
    }

    private static Lookup define(ClassDesc name, Consumer<ClassBuilder> members) throws IllegalAccessException {
        return MethodHandles.lookup().defineHiddenClass(ClassFile.of().build(name, members), true);
    }
}
