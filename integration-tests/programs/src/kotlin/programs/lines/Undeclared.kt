@file:JvmName("Undeclared")

package programs.lines

import java.nio.ByteBuffer
import kotlin.time.Duration
import kotlin.time.Duration.Companion.milliseconds
import kotlin.time.Duration.Companion.minutes
import kotlin.time.Duration.Companion.seconds
import kotlinx.coroutines.delay
import kotlinx.coroutines.runBlocking

/** No metadata has the types of these. A comment has all values of the locals and parameters with that name. */
interface Timer {
    fun twice(period: Duration): Duration = period * 2 // period=4s
}

class Cache(val limit: ULong) : Timer {
    fun keep(key: String, count: Int, lifetime: Duration, flags: UInt) = key.length + count

    fun checksum(): UInt = 4_100_000_000u
}

fun locals(cache: Cache) {
    val wait = 5.seconds // wait=5s
    val copied = wait // copied=5s
    val longer = copied + 1.minutes // longer=1m 5s
    val millis = longer.inWholeMilliseconds // millis=65000
    val doubled = cache.twice(4.seconds) // doubled=8s
    val mask = 4_000_000_000u // mask=4000000000
    val negative = -3 // negative=-3
    cache.keep("k", negative, wait, mask)
    val sum = cache.checksum() // sum=4100000000
    val room = cache.limit // room=18446744073709551615
    val added = sum + 1u // added=4100000001
    val compared = 4_200_000_000u // compared=4200000000
    val tiny: UByte = 200u // tiny=200
    println("${compared > added} $tiny $millis")
}

fun converted(cache: Cache) {
    val signed = cache.checksum().toInt() // signed=-194967296
    ByteBuffer.allocate(4).putInt(signed)
    val tested = cache.checksum().toInt() // tested=-194967296
    if (tested < 0) println("below")
    val widened = cache.checksum().toInt() // widened=-194967296
    val masked = cache.checksum() // masked=4100000000
    println(widened.toLong() + masked.toLong())
    var missing = -1 // missing=-1
    if (cache.limit == 0uL) missing = cache.checksum().toInt()
    if (missing == -1) println("none")
    val before = -1 // before=-1
    val after = before.toUInt() // after=4294967295
    println(after)
}

fun captured() {
    val age = 7.seconds // age=7s
    val top = ULong.MAX_VALUE - 1u // top=18446744073709551614
    val plain = -5L // plain=-5
    val describe = { "$age $top $plain" }
    println(describe())

    val grace = 9.seconds // grace=9s
    val task = object : Runnable {
        override fun run() = println(grace)
    }
    task.run()

    val step = 2.seconds // step=2s
    fun later(start: Duration): Duration = start + step // start=3s
    val end = later(3.seconds) // end=5s
}

suspend fun paused() {
    val pause = 1.milliseconds // pause=1ms
    delay(pause)
    val again = pause // again=1ms
}

fun main() {
    val cache = Cache(ULong.MAX_VALUE)
    locals(cache)
    converted(cache)
    captured()
    runBlocking { paused() }
}
