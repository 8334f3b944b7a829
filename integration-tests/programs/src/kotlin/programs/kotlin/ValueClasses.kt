package programs.kotlin

import kotlin.time.Duration
import kotlin.time.Duration.Companion.seconds
import kotlinx.coroutines.runBlocking

interface Tariff {
    fun price(count: UInt): Cents

    fun rebate(count: UInt): ULong = count.toULong()
}

@JvmInline
value class Cents(val n: Long) : Comparable<Cents> {
    init {
        require(n >= 0)
    }

    operator fun plus(other: Cents) = Cents(n + other.n)

    fun times(count: UInt) = Cents(n * count.toLong())

    override fun compareTo(other: Cents) = n.compareTo(other.n)

    override fun toString() = "$n cents"
}

data class Packet(val kind: UByte, val port: UShort, var address: UInt, val size: ULong, val age: Duration)

class Till : Tariff {
    var last = Cents(0)
    private var timeout = Duration.ZERO

    override fun price(count: UInt) = Cents(2).times(count)

    fun total(price: Cents, tip: Cents = Cents(5)): Cents {
        last = price + tip
        return last
    }

    fun kind(of: UByte): UByte = of

    fun port(of: UShort): UShort = of

    fun mask(signed: Int, bits: UInt, boxed: UInt?): ULong = if (boxed == bits) ULong.MAX_VALUE else signed.toULong()

    internal fun pause(time: Duration): Duration {
        try {
            error("too long")
        } catch (e: IllegalStateException) {
            timeout = time
        }
        return timeout
    }

    suspend fun later(delay: Duration): UInt = if (delay.isPositive()) UInt.MAX_VALUE else 0u

    fun `returns non-numeric`() = "text"
}

fun UInt.orElse(other: Int): UInt = if (other < 0) this else other.toUInt()

fun <T : Comparable<T>> isLess(one: T, other: T) = one < other

object ValueClasses {
    @JvmStatic
    fun main(args: Array<String>) {
        val till = Till()
        val tariff: Tariff = till
        println(till.total(tariff.price(3u)))
        println(tariff.rebate(4_000_000_000u))
        println(isLess(till.last, Cents(1)))
        println(till.kind(200u))
        println(till.port(60_000u))
        println(till.mask(-1, 4_000_000_000u, 4_000_000_000u))
        val age = till.pause(5.seconds)
        println(runBlocking { till.later(age) }.orElse(-1))
        println(till.`returns non-numeric`())
        val packet = Packet(200u, 60_000u, 1u, ULong.MAX_VALUE, age)
        packet.address = 4_000_000_000u
        println(packet.copy(kind = 255u).component3())
    }
}
