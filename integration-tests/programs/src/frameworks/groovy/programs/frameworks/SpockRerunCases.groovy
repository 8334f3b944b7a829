package programs.frameworks

import spock.lang.Specification

/** For Engines. */
class SpockRerunCases extends Specification {
    def "it's \"5%\" of #1, or \u00e9"() {
        expect:
        Cases.parse('1') + Cases.parse('2') == 0
    }

    def "other"() {
        expect:
        true
    }
}
