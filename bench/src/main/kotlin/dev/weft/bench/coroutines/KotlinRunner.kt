package dev.weft.bench.coroutines

import dev.weft.bench.Row
import dev.weft.bench.Runner
import dev.weft.bench.Size
import dev.weft.bench.Work
import dev.weft.bench.Work.check
import dev.weft.bench.Work.triangle
import dev.weft.bench.Workload
import java.util.concurrent.atomic.AtomicInteger
import java.util.concurrent.atomic.AtomicLong
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.channels.Channel
import kotlinx.coroutines.channels.ReceiveChannel
import kotlinx.coroutines.channels.SendChannel
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.selects.selectUnbiased
import kotlinx.coroutines.sync.Mutex
import kotlinx.coroutines.sync.withLock

/** Kotlin coroutines as a contestant, on the default dispatcher. */
class KotlinRunner : Runner {
    override fun find(row: Row): Workload? =
        when (row) {
            Row.SPAWN -> timed { spawn(it.of(1_000_000)) }
            Row.TREE -> timed { tree(it.of(1_000_000)) }
            Row.PINGPONG -> timed { circle(1, it.of(1_000_000)) }
            Row.RING -> timed { circle(10_000, it.of(200)) }
            Row.PIPELINE -> timed { pipeline(it.of(2_000_000)) }
            Row.FAN -> timed { fan(it.of(50_000)) }
            Row.SELECT -> timed { choose(it.of(500_000)) }
            Row.MUTEX -> timed { mutex(it.of(10_000)) }
            Row.SLEEPERS -> timed { sleepers(it.of(200_000)) }
            Row.PARKED -> workload { parked(it.of(1_000_000)) }
            Row.STARTUP -> workload { Work.sinceLaunch() }
            else -> null
        }

    /** A [Workload] cannot suspend, so each one enters the dispatcher itself. */
    override fun run(workload: Workload, size: Size): Double = workload.run(size)
}

private fun workload(body: suspend CoroutineScope.(Size) -> Double) = Workload { size ->
    runBlocking(Dispatchers.Default) { body(size) }
}

private fun timed(work: suspend CoroutineScope.(Size) -> Int) =
    Workload.timed(workload { work(it).toDouble() })

private suspend fun spawn(n: Int): Int {
    val done = ByteArray(n)
    coroutineScope { repeat(n) { launch { done[it]++ } } }
    Work.checkAllOnce(done)
    return n
}

private suspend fun branch(parent: SendChannel<Long>, first: Int, size: Int) {
    if (size == 1) return parent.send(first.toLong())
    val parts = minOf(10, size)
    val children = Channel<Long>(parts)
    coroutineScope {
        for (i in 0L until parts) {
            val from = (size * i / parts).toInt()
            val to = (size * (i + 1) / parts).toInt()
            launch { branch(children, first + from, to - from) }
        }
        var sum = 0L
        repeat(parts) { sum += children.receive() }
        parent.send(sum)
    }
}

private suspend fun CoroutineScope.tree(n: Int): Int {
    val root = Channel<Long>(1)
    launch { branch(root, 0, n) }
    check(root.receive(), triangle(n))
    return n
}

private fun CoroutineScope.relays(first: ReceiveChannel<Long>, count: Int, capacity: Int) =
    (1..count).fold(first) { input, _ ->
        val output = Channel<Long>(capacity)
        launch {
            for (value in input) output.send(value + 1)
            output.close()
        }
        output
    }

private suspend fun CoroutineScope.circle(relays: Int, laps: Int): Int {
    val first = Channel<Long>()
    val last = relays(first, relays, 0)
    var token = 0L
    repeat(laps) {
        first.send(token)
        token = last.receive()
    }
    first.close()
    check(sum(last), 0)
    check(token, relays.toLong() * laps)
    return (relays + 1) * laps
}

private suspend fun sendNumbers(output: SendChannel<Long>, count: Int) {
    for (i in 0L until count) output.send(i)
}

private suspend fun sum(input: ReceiveChannel<Long>): Long {
    var sum = 0L
    for (value in input) sum += value
    return sum
}

private suspend fun CoroutineScope.pipeline(n: Int): Int {
    val first = Channel<Long>(128)
    val last = relays(first, 4, 128)
    launch {
        sendNumbers(first, n)
        first.close()
    }
    check(sum(last), triangle(n) + 4L * n)
    return 5 * n
}

private suspend fun fan(each: Int): Int {
    val jobs = Channel<Long>(128)
    val total = AtomicLong()
    coroutineScope {
        repeat(100) { launch { total.addAndGet(sum(jobs)) } }
        coroutineScope { repeat(100) { launch { sendNumbers(jobs, each) } } }
        jobs.close()
    }
    check(total.get(), 100 * triangle(each))
    return 100 * each
}

private suspend fun CoroutineScope.choose(each: Int): Int {
    val inputs = List(4) { Channel<Long>(16) }
    for (input in inputs) launch { sendNumbers(input, each) }
    var sum = 0L
    repeat(4 * each) { sum += selectUnbiased<Long> { for (input in inputs) input.onReceive { it } } }
    check(sum, 4 * triangle(each))
    return 4 * each
}

private suspend fun mutex(each: Int): Int {
    val mutex = Mutex()
    var count = 0L
    coroutineScope { repeat(1000) { launch { repeat(each) { mutex.withLock { count++ } } } } }
    check(count, 1000L * each)
    return 1000 * each
}

private suspend fun sleepers(n: Int): Int {
    coroutineScope { repeat(n) { i -> launch { repeat(5) { delay(1L + i % 10) } } } }
    return 5 * n
}

private suspend fun CoroutineScope.parked(n: Int): Double {
    val before = Work.heapInUse()
    val gate = Channel<Unit>()
    val unstarted = AtomicInteger(n)
    val started = CompletableDeferred<Unit>()
    repeat(n) {
        launch {
            if (unstarted.decrementAndGet() == 0) started.complete(Unit)
            gate.receiveCatching()
        }
    }
    started.await()
    val bytes = (Work.heapInUse() - before) / n
    gate.close()
    return bytes
}
