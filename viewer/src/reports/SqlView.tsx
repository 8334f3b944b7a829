import { batchText, count, duration, plural } from "../format";
import { withoutTape } from "../ids";
import type { Statement, Transaction } from "../server/answers";
import { useAnswer } from "../server/useAnswer";
import { scopeOnShow, ScopeSwitch } from "../shell/switches";
import { Code, SqlText } from "../widgets/Code";
import { CallLink } from "../widgets/controls";
import { Await, Empty } from "../widgets/states";
import { Cards, Report } from "./Report";

const OUTCOMES: Record<Transaction["outcome"], [caption: string, tone: string]> = {
  committed: ["committed", "good"],
  rolled_back: ["rolled back", "warning"],
  commit_failed: ["commit failed", "bad"],
  open: ["still open", "warning"],
  unknown: ["outcome unknown", "warning"],
  none: ["no transaction", ""],
};

export function SqlView() {
  const answer = useAnswer("sql", { under: scopeOnShow() });
  return (
    <>
      <div class="toolbar">
        <ScopeSwitch />
        <span class="faint push">{answer.data && plural(answer.data.total, "transaction")}</span>
      </div>
      <Await answer={answer}>
        {(transactions) =>
          transactions.total === 0 ? (
            <Empty title={transactions.gaps.length > 0 ? "No SQL was recorded" : "No SQL ran"}>
              Statements appear when JDBC calls lie under a start method and the driver is woven.
            </Empty>
          ) : (
            <Report label="Transactions">
              <Cards of={transactions} card={(transaction) => <TransactionCard transaction={transaction} />} />
            </Report>
          )
        }
      </Await>
    </>
  );
}

function TransactionCard({ transaction }: { transaction: Transaction }) {
  const { outcome, note, begin, end, statements, more_executions } = transaction;
  const [caption, tone] = OUTCOMES[outcome];
  return (
    <article class="card">
      <header>
        <span class={`badge ${tone}`}>{caption}</span>
        <span>
          {plural(
            statements.reduce((sum, it) => sum + it.count, more_executions),
            "statement",
          )}
        </span>
        <span class="faint">{transaction.test ?? transaction.thread}</span>
        <span class="push" />
        {begin && (
          <CallLink id={begin} class="link">
            begin
          </CallLink>
        )}
        {end && (
          <CallLink id={end} class="link">
            {note ? "end" : outcome === "rolled_back" ? "rollback" : "commit"}
          </CallLink>
        )}
      </header>
      {note && <p class="remark">{note}</p>}
      {statements.map((statement, index) => (
        <StatementBlock key={index} statement={statement} />
      ))}
      {more_executions > 0 && <p class="remark">… {plural(more_executions, "execution")} of further statements</p>}
    </article>
  );
}

function StatementBlock({ statement }: { statement: Statement }) {
  const { sql, caller, count: times, total_ns, executions } = statement;
  return (
    <section class="statement">
      <div class="heading">
        <SqlText sql={sql} />
        <span class="faint nowrap">{caller}</span>
        {times > 1 && <span class="badge warning">× {count(times)}</span>}
        {statement.undone > 0 && <span class="badge warning">{count(statement.undone)} undone</span>}
        {total_ns > 0 && <span class="figure">{duration(total_ns)}</span>}
      </div>
      {executions.map(({ id, values, batch, duration_ns, thrown, undone }) => (
        <CallLink key={id} id={id} class="entry">
          <span class="id">{withoutTape(id)}</span>
          <span class="code clipped">
            {values.length > 0 ? <Code text={values.join(", ")} /> : <span class="faint">no values</span>}
            {batch > 0 && <span class="faint"> ({batchText(batch, values)})</span>}
            {undone && <span class="faint"> (undone by a rollback to a savepoint)</span>}
            {thrown && <span class="outcome threw"> threw {thrown}</span>}
          </span>
          {times > 1 && duration_ns > 0 && <span class="figure faint">{duration(duration_ns)}</span>}
        </CallLink>
      ))}
      {times > executions.length && <p class="remark">… {count(times - executions.length)} more</p>}
    </section>
  );
}
