# Adds up the results of several test runs into one closing line.

passed=0 failed=0 skipped=0
# What is known of the failures, for the end of a log that is read by its tail.
failures=

# Takes a run's exit status and its counts. A run that broke before any test failed counts as one failure.
tally() {
  passed=$((passed + $2)) failed=$((failed + $3)) skipped=$((skipped + $4))
  if [ "$1" -ne 0 ] && [ "$3" -eq 0 ]; then failed=$((failed + 1)); fi
}

tally_cargo() {
  local log=build/cargo-test.log status=0
  "$@" 2>&1 | tee $log || status=$?
  [ $status -eq 0 ] || failures+=$(grep -E -A12 '^---- .* ----$|^error' $log | cut -c1-300 | head -40 || true)$'\n'
  tally $status $(awk '/^test result:/ { p += $4; f += $6; s += $8 } END { print p + 0, f + 0, s + 0 }' $log)
}

tally_gradle() {
  local status=0
  rm -rf {java-agent,harness}/*/build/test-results
  run_gradle --continue "$@" || status=$?
  [ $status -eq 0 ] || failures+=$(grep -h -B1 '<failure' {java-agent,harness}/*/build/test-results/*/*.xml | cut -c1-600 | head -20 || true)$'\n'
  tally $status $(cat {java-agent,harness}/*/build/test-results/*/*.xml 2>/dev/null |
    sed -n 's/^<testsuite .*tests="\([0-9]*\)" skipped="\([0-9]*\)" failures="\([0-9]*\)" errors="\([0-9]*\)".*/\1 \2 \3 \4/p' |
    awk '{ p += $1 - $2 - $3 - $4; f += $3 + $4; s += $2 } END { print p + 0, f + 0, s + 0 }')
}

tally_playwright() {
  local report=viewer/build/results.json log=build/playwright.log status=0
  rm -f $report
  in_viewer test -- "$@" 2>&1 | tee $log || status=$?
  [ $status -eq 0 ] || failures+=$(grep -E -A24 '^  [0-9]+\) ' $log | cut -c1-300 | head -50 || true)$'\n'
  tally $status $(node -p "const { expected, unexpected, flaky, skipped } = require('./$report').stats;
    [expected, unexpected + flaky, skipped].join(' ')" 2>/dev/null || echo 0 0 0)
}

tally_report() {
  [ -z "$failures" ] || printf '\nFailures:\n%s\n' "$failures"
  echo "$passed passed, $failed failed$([ $skipped -eq 0 ] || echo ", $skipped skipped")"
  [ $failed -eq 0 ] && [ $passed -gt 0 ]
}
