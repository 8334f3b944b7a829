package programs.kotlin

import kotlin.time.Duration
import kotlin.time.Duration.Companion.days
import kotlin.time.Duration.Companion.nanoseconds
import kotlin.time.Duration.Companion.seconds
import programs.Compared

/** Kotlin's numbers, as primitives and in their boxes, against their own `toString`. */
object Unsigned {
    class Limits(val tiny: UByte, val small: UShort, val usual: UInt, val large: ULong, val wait: Duration)

    @JvmStatic
    fun main(args: Array<String>) {
        val nanos = listOf(0, 1, 1_500, 1_000_001, 12_340_000, 5_000_000_000, 60_000_000_007, 3_600_000_000_000, 86_400_500_000_000)
        val durations = nanos.map { it.nanoseconds } + listOf(200_000.days + 1.seconds, Duration.INFINITE)
        for (wait in durations + durations.map { -it }) {
            Compared.printed(wait)
            Compared.see(Limits(200u, 60_000u, 4_000_000_000u, ULong.MAX_VALUE, wait))
            Compared.expect("{tiny=200, small=60000, usual=4000000000, large=${ULong.MAX_VALUE}, wait=$wait}")
        }
        Compared.printed(UByte.MAX_VALUE, UShort.MAX_VALUE, UInt.MAX_VALUE, ULong.MAX_VALUE, 7u)
    }
}
