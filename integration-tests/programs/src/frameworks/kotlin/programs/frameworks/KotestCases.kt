package programs.frameworks

import io.kotest.core.spec.style.FunSpec
import io.kotest.matchers.shouldBe
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.delay
import kotlinx.coroutines.withContext
import programs.frameworks.Cases.parse
import programs.frameworks.Cases.step

/** For Engines. */
class KotestCases : FunSpec({
    beforeEach { step("before") }
    afterEach { step("after") }

    test("is right") { parse("1") shouldBe 1 }
    test("is wrong") { parse("2") shouldBe 1 }
    xtest("is disabled") { step("disabled") }
    context("outer") {
        test("moves") {
            step("here")
            withContext(Dispatchers.IO) { step("there") }
            delay(1)
            parse("back")
        }
        test("is last") { step("last") }
    }
})

class KotestSetUpCases : FunSpec({
    parse("spec")
})
