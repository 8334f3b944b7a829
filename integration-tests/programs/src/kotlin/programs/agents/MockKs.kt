@file:JvmName("MockKs")

package programs.agents

import io.mockk.every
import io.mockk.mockk
import io.mockk.mockkObject
import io.mockk.spyk

class Till {
    fun total() = 5

    fun doubled() = 2 * total()
}

object Rates {
    fun rate() = 1
}

fun ask(question: () -> Unit) = question()

/** As `Mocks` does for Mockito. */
fun main() {
    val mock = mockk<Till>()
    every { mock.total() } returns 99
    ask { println("total ${mock.total()}") }

    val spy = spyk(Till())
    every { spy.total() } returns 7
    ask { println("doubled ${spy.doubled()}") }
    println("total ${spy.total()}")

    mockkObject(Rates)
    ask { println("rate ${Rates.rate()}") }
    every { Rates.rate() } returns 3
    ask { println("rate ${Rates.rate()}") }
}
