package programs.frameworks

import spock.lang.Rollup
import spock.lang.Specification
import spock.lang.Timeout

/** For Engines. */
class SpockCases extends Specification {
    def setup() {
        Cases.step('setup')
    }

    def "is right"() {
        expect:
        Cases.parse('1') == 1
    }

    def "is wrong"() {
        expect:
        Cases.parse('2') == 1
    }

    def "has rows"() {
        expect:
        Cases.parse(text) == 3

        where:
        text << ['3', '4']
    }

    @Rollup
    def "has hidden rows"() {
        expect:
        Cases.parse(text) == 5

        where:
        text << ['5', '6']
    }

    def "lacks rows"() {
        expect:
        number == 7

        where:
        number << [Cases.parse('rows')]
    }

    @Timeout(200)
    def "is timed"() {
        expect:
        Cases.parse('8') == 8
    }
}
