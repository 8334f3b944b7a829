//! Two lists for each rule: what must be hidden, and what must show.

use calltape_secrets::{
    Clue, Column, HIDDEN, Memory, Secrecy, SecretNames, Secrets, Signature, labelled_column, parameter_number, replaced,
};

/// The parts between `«` and `»` are the secrets.
const TEXTS: &[&str] = &[
    "jdbc:postgresql://db:5432/shop?user=ann&password=«hunter2»&ssl=true",
    "jdbc:sqlserver://db;user=sa;password=«a b!c»;encrypt=true",
    "jdbc:h2:mem:x;USER=sa;PASSWORD=«pw»",
    "jdbc:oracle:thin:scott/«tiger»@db:1521:orcl",
    "cannot reach amqp://guest:«gu@st»@broker:5672/vhost or ftp://ann:«a/b#1»@files today",
    "redis://:«1234567»@cache",
    "scp ann:«hunter2»@files.example.org",
    "https://example.org/cb?access_token=«abc.def»&state=7",
    "GET /a?x=1&api_key=«k1» HTTP/1.1",
    "password=«a&b»&user=ann",
    "sent Bearer «mF_9.B5f-4.1JqM» to it",
    "Basic «YW5uOnB3»",
    "Host: a\r\nAuthorization: «Digest user=\"a\", nonce=\"b\"»\r\nCookie: «a=b; c=d»\r\nAccept: */*",
    "got «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln» back",
    "-----BEGIN RSA PRIVATE KEY-----«\nMIIB\nAAAA\n»-----END RSA PRIVATE KEY-----",
    "«sk_live_0000aaaa» or «ghp_0000aaaa0000aaaa0000» or «AKIA0000AAAA0000AAAA» or «xoxb-0000-0000-aaaa»",
    "«4111111111111111»",
    "paid with «5500 0000 0000 0004» 12/29, not «3782-822463-10005».",
    "run --password=«hunter2» --verbose --api-key «k1» -Ddb.pass=«x» Main",
    "[--token, «abc», --verbose]",
    r#"{"user":"ann","password":"«a\"b»","pin":1,"secret": «42», "tokens":[«"a","]"»],"n":2}"#,
    r#"{"body":"{\"password\":\"«a\\\"b»\",\"user\":\"ann\"}"}"#,
    r#"{"credentials":{"user":"ann","pwd":"«x»"}}"#,
    "Login[user=ann, password=«my pass, word»]",
    "Outer{login=Login(password=«a)b», user=ann), secret='«x y»'}",
    "user: ann\n  password: «two words»\nport: 1",
    "Using generated security password: «0f6a» for now",
    "<login><user>ann</user><wsse:Password Type=\"text\">«pw»</wsse:Password></login>",
    "<bean password=\"«pw»\" user=\"ann\"/>",
    "DB_PASS=«pw»\nSTRIPE_KEY=«abc»\nHOME=/home/ann",
    "insert into users (name, password, city) values ('ann', '«it''s»', 'Oslo'), ('bob', md5('«b»'), 'Rome')",
    "UPDATE users SET password = '«a»', city = 'Oslo' WHERE api_key in ('«b»', '«c»') AND name = 'ann'",
    "update cards set cvv = «123», total = 7 where id = 1",
    "Update user failed: password=«hunter» at once",
    r#"Create user request: {"name":"ann","password":"«hunter»"}"#,
    "DELETE /user/7?access_token=«abc»",
    "update=1&user=ann&password=«hunter»",
    "create user --password «hunter»",
    "Select one from the list: password=«hunter2»",
    "insert into t (name, value, password) values ('a', 'b', '«c»')",
    r"update u set password='«a\'bc»', path='c:\' where name = 'ann'",
    "create user ann identified by '«pw»'",
    "€ password=«€uro» x=1",
    "db:\n  password: «|\n    two\n    lines»\n  user: ann",
    r#"<property name="password" value="«a»"/><entry key="db.password">«b»</entry><entry key="user">ann</entry>"#,
    r#"[{"name":"DB_PASSWORD","value":"«a»"}, {"name":"USER","value":"ann"}, {"secret":{"value":"«b»"}}]"#,
    "- name: DB_PASSWORD\n  value: «a»\n- name: USER\n  value: ann",
    "git clone https://«0123456789abcdef01234567»@example.org/a.git or ssh://git@example.org/a.git",
    // Nothing in these is one.
    "String token = request.getHeader(name); at 12:30@office",
    "https://example.org:8443/a@b?tokenCount=3&cookieName=id&secretary=ann",
    "http://auth:8080/login and mailto:ann@example.org and ann@example.org",
    "key:Cart@1b6d3586 and nginx:1.2@sha256:ab and npm:left-pad@1.3.0",
    "Bearer token is missing; Basic plan; Basic Authentication",
    "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----",
    "4111111111111112 and 1709251200000 and 0.4111111111111111 and 4111111111111111a",
    "sk-learn is a task-force-for-the-longest-name, npm_package_dependencies_left_pad_version",
    r#"{"max_tokens":100,"input_tokens":7,"token_type":"bearer","password":null,"secret":""}"#,
    "Unexpected token: while, and then the token: function",
    "Parser[token=Token[kind=NAME, text=x], tokenizer=simple]",
    "password=${DB_PASSWORD}",
    "if (token == end) return Token::new",
    "select u.password from users u join t on u.token=t.token where u.password=? and u.name='ann'",
    "create table users (password varchar(255), city varchar(20) default 'Oslo')",
    "PRIMARY_KEY=id",
    "update users set password = :p where name = :n",
    "100% of {0} and %2$s, %-8.2f or {1,number}",
];

fn with_secrets<T>(names: &SecretNames, work: impl FnOnce(Secrets<'_>) -> T) -> T {
    work(Secrets::new(names, &Box::new(Memory::new())))
}

fn secret_numbers(clue: Clue, text: &str) -> Vec<u32> {
    with_secrets(&SecretNames::default(), |secrets| secrets.parameters_of(clue, text.as_bytes()).numbers)
}

fn plain_and_hidden(marked: &str) -> (String, String) {
    let parts = || marked.split(['«', '»']).enumerate();
    (parts().map(|(_, it)| it).collect(), parts().map(|(index, it)| if index % 2 == 0 { it } else { HIDDEN }).collect())
}

#[test]
fn only_the_secret_parts_of_a_text_are_hidden() {
    let names = SecretNames::default();
    let outcomes = TEXTS.iter().map(|marked| {
        let (plain, expected) = plain_and_hidden(marked);
        (with_secrets(&names, |secrets| secrets.hide_in(&plain).into_owned()), expected)
    });
    let wrong: Vec<_> = outcomes.filter(|(found, expected)| found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_text_that_was_hidden_once_stays_as_it_is_and_none_hides_nothing() {
    for (plain, hidden) in TEXTS.iter().map(|marked| plain_and_hidden(marked)) {
        with_secrets(&SecretNames::default(), |secrets| assert_eq!(secrets.hide_in(&hidden), hidden));
        with_secrets(&SecretNames::none(), |secrets| assert_eq!(secrets.hide_in(&plain), plain));
    }
}

#[test]
fn a_secret_whose_end_was_cut_off_is_hidden() {
    let cut = [
        "postgres://ann:«hunt»",
        "«eyJhbGciOi»",
        "{\"password\":\"«hun»",
        "-----BEGIN PRIVATE KEY-----«\nMII»",
        "<password>«hun»",
        "a «ghp_0000»",
        "it was «correct horse b»",
    ];
    for (plain, hidden) in cut.map(plain_and_hidden) {
        with_secrets(&SecretNames::default(), |secrets| {
            secrets.remember(b"correct horse battery", Secrecy::Whole);
            let found = secrets.within(plain.as_bytes(), true).unwrap_or_default();
            assert_eq!(String::from_utf8(replaced(plain.as_bytes(), &found)).unwrap(), hidden);
        });
    }
}

#[test]
fn a_secret_of_eight_characters_is_known_again() {
    with_secrets(&SecretNames::default(), |secrets| {
        let long = "0123456789".repeat(9);
        assert_eq!(secrets.hide_in("was hunter22!"), "was hunter22!");
        for secret in ["hunter22", "hunter2", "function", "Password", "Bearer abcd1234", &long] {
            secrets.remember(secret.as_bytes(), Secrecy::Whole);
        }
        secrets.hide_in("jdbc:x://ann:s3cr3t-pw@db");
        let again =
            ["was «hunter22»!", "hunter2", "«function»", "a function", "Password", "«abcd1234»", "(«s3cr3t-pw»)"];
        for (plain, hidden) in again.into_iter().chain([&*format!("a «{long}»")]).map(plain_and_hidden) {
            assert_eq!(secrets.hide_in(&plain), hidden);
        }
    });
}

#[test]
fn what_may_be_a_parsers_token_does_not_vanish_from_other_texts() {
    with_secrets(&SecretNames::default(), |secrets| {
        for token in ["order by", "readerFactory", "org.h2.Driver", "customer_id", "a1b2c3d4e5f6a7b8"] {
            secrets.remember(token.as_bytes(), Secrecy::DoubtfulText);
        }
        ["group by", "required", "v1.aaaa1111.bbbb2222"]
            .iter()
            .for_each(|it| _ = secrets.remember(it.as_bytes(), Secrecy::Doubtful));
        secrets.hide_in("fun f(password: CharSequence)");
        secrets.remember(b"--password", Secrecy::Whole);
        let texts = [
            "order by",
            "readerFactory",
            "org.h2.Driver",
            "«customer_id»",
            "by customer_id",
            "group by",
            "a group by b",
            "required",
            "at «v1.aaaa1111.bbbb2222»",
            "at «a1b2c3d4e5f6a7b8»",
            "CharSequence",
            "--password",
        ];
        texts.map(plain_and_hidden).iter().for_each(|(plain, hidden)| assert_eq!(secrets.hide_in(plain), *hidden));
    });
}

#[test]
fn a_word_or_a_phrase_that_was_a_token_is_known_by_its_identity() {
    with_secrets(&SecretNames::default(), |secrets| {
        let tokens = ["order by", "required", "order", "password", "customer_id"];
        let by_identity = tokens.map(|it| secrets.remember(it.as_bytes(), Secrecy::Doubtful));
        assert_eq!(by_identity, [true, true, false, false, false]);

        let is_equal = |text: &str| secrets.examine(text.as_bytes(), false).is_some_and(|it| it.equals_hidden_string);
        assert!(!is_equal("order by"));
        secrets.remember_string(&"order by".encode_utf16().collect::<Vec<_>>(), 7);
        assert_eq!(["order by", "order by name", "required"].map(is_equal), [true, false, false]);
        assert_eq!([7, 8, 0].map(|identity| secrets.is_hidden_string(b"order by", identity)), [true, false, true]);
        secrets.remember_string(b"required", 0);
        assert!(secrets.is_hidden_string(b"required", 8));
    });
}

#[test]
fn a_parsers_tokens_push_out_no_secret() {
    with_secrets(&SecretNames::default(), |secrets| {
        secrets.remember(b"hunter22", Secrecy::Whole);
        (1..500_000).for_each(|identity| secrets.remember_string(b"order by", identity));
        assert_eq!(secrets.hide_in("hunter22"), HIDDEN);
    });
}

#[test]
fn five_thousand_secrets_are_all_remembered() {
    with_secrets(&SecretNames::default(), |secrets| {
        let all = || (0..5000).map(|number| format!("{number:08}"));
        all().for_each(|secret| _ = secrets.remember(secret.as_bytes(), Secrecy::Whole));
        assert!(all().all(|secret| secrets.hide_in(&secret) == HIDDEN));
        assert_eq!(secrets.hide_in("00005000"), "00005000");
    });
}

#[test]
fn names_are_matched_by_whole_words() {
    let names = SecretNames::default();
    let lists = [
        (
            Secrecy::Whole,
            "password PASSWORD passWord pass_word newPassword2 passwords PGPASSWORD dbpassword passwordhash passwordHash \
             X-Api-Key APIKey apikey clientSecret secretKey accessToken Authorization Set-Cookie \
             maxMindCredentials MIN_IO_SECRET passwordForName spring.datasource.password user_pwd cardNumber",
        ),
        (Secrecy::OfText, "DB_PASS dbPass STRIPE_KEY basicAuth secretId"),
        (Secrecy::Doubtful, "token tokenValue currentToken"),
        (Secrecy::DoubtfulText, "tokens inputTokens token_id"),
        (
            Secrecy::None,
            "tokenCount maxTokens MAX_TOKENS numberOfTokens tokenizer cookieName secretary passwordLength tokenType \
             nextToken tokenExpiresAt passwordFile token_endpoint key cacheKey CACHE_KEY KEY bypass passenger passCount \
             author authors autoKen",
        ),
    ];
    for (secrecy, list) in lists {
        let wrong: Vec<_> = list.split_whitespace().filter(|name| names.of(name) != secrecy).collect();
        assert_eq!(wrong, [""; 0], "not {secrecy:?}");
    }
    let is_key = |text: &str| names.of_key(text.as_bytes()) != Secrecy::None;
    assert_eq!(["Access Token", r#"{"password":"x"}"#, "the password is too short"].map(is_key), [true, false, false]);
    let accessors = ["getPasswordHash", "readPassword", "credentials", "allocTokenBuffer"];
    assert_eq!(accessors.map(|it| names.of_accessor(it) != Secrecy::None), [true, true, true, false]);
    assert!(["a.Password", "a.B$ApiKey", "AccessToken", "Cookie"].iter().all(|class| names.is_type(class)));
    assert!(!["a.Token", "JsonToken", "a.secret.Cart", "PasswordService"].iter().any(|class| names.is_type(class)));
}

#[test]
fn added_words_count_like_the_others() {
    let mut names = SecretNames::default();
    ["pin", "social_security", "пароль", "pw"].iter().for_each(|word| names.add(word));
    names.remove("Token");
    assert!(["cardPin", "socialSecurityNo", "мойПароль", "PW"].iter().all(|name| names.of(name) == Secrecy::Whole));
    assert!(["shipping", "pinLength", "token"].iter().all(|name| names.of(name) == Secrecy::None));
    assert_eq!(
        with_secrets(&names, |secrets| secrets.hide_in("a?pin=1&token=2").into_owned()),
        "a?pin=<redacted>&token=2"
    );
}

#[test]
fn parameters_belong_to_their_columns() {
    let statements: [(&str, &[u32]); 12] = [
        ("merge into u(id,name,password) key(id) values(4,?,?)", &[2]),
        ("insert into u(id,name,password) select 9,?,? from t where a = ?", &[2]),
        ("select 1 from u where name=? and ?=u.password", &[2]),
        ("insert into t (id, password, value) values (?,?,?)", &[2]),
        ("insert into users (name,\"PASSWORD\",city) values (?,?,?), (?, crypt(?, ?), ?)", &[2, 5, 6]),
        ("/* ? */ insert into t (id, note, api_key, x) values (default, 'a,?', ?, ?)", &[1]),
        ("update users set city=?,password=?,name=? where id=? and lower(token) = ?", &[2, 5]),
        ("select u.password, u.token from users u where u.name=? limit ?", &[]),
        ("select 1 from u where token in (?, ?) or token_type = ?", &[1, 2]),
        (
            "insert into u (password, name) values (?, ?) on conflict (name) do update set city = ?, password = ?",
            &[1, 4],
        ),
        ("merge into u using (select 1) s on (u.id = ?) when not matched then insert (id, secret) values (?, ?)", &[3]),
        ("update u set password = ?2 where id = ?1", &[2]),
    ];
    for (sql, expected) in statements {
        assert_eq!(secret_numbers(Clue::Prepare, sql), expected, "{sql}");
    }
}

#[test]
fn a_named_parameter_goes_by_its_name_and_by_its_place() {
    let p = parameter_number(b"p");
    let statements: [(&str, &[u32]); 4] = [
        ("update u set name = :n, password = :p where id = :id", &[p, 2]),
        ("insert into u (password, name) values (crypt(:p), :n)", &[p, 1]),
        ("select a[1:n] from u where name = ?::text and password = ?::text", &[2]),
        ("select 1 from u where name = :password and city = :p", &[]),
    ];
    for (sql, expected) in statements {
        assert_eq!(secret_numbers(Clue::Prepare, sql), expected, "{sql}");
    }
}

#[test]
fn a_select_list_tells_which_columns_are_secrets() {
    use Column::{At, From};
    let [password, p, q] = ["password", "P", "q"].map(|label| labelled_column(label.as_bytes()));
    let statements: [(&str, &[Column]); 10] = [
        ("select token.id, `secret`.name, token.password from token, secret", &[At(3), password]),
        ("/* a, b */ select u1_0.id,u1_0.name,u1_0.password from users u1_0", &[At(3), password]),
        ("SELECT DISTINCT coalesce(a, b), 'x,y', u.\"PASSWORD\" AS p FROM u", &[At(3), p]),
        ("select u.*, c.password from u, c", &[From(2), password]),
        ("select id, p q from (select api_key p, id from u) t", &[At(2), q]),
        ("with t as (select 1, 2, password from u) select password from t", &[At(1), password]),
        ("(select a, b from t) union (select c, password from u)", &[At(2), password]),
        ("update u set a = 1, b = 2 returning id, password", &[At(2), password]),
        ("select count(password), token_type, name from u where password = ? order by a, secret", &[]),
        ("select name from u where id in (select id, token from t)", &[]),
    ];
    with_secrets(&SecretNames::default(), |secrets| {
        statements
            .iter()
            .for_each(|(sql, expected)| assert_eq!(named(secrets.columns_of(sql.as_bytes())), *expected, "{sql}"));
    });
}

fn named(columns: Vec<Column>) -> Vec<Column> {
    columns.into_iter().filter(|column| !matches!(column, Column::Starred { .. })).collect()
}

#[test]
fn a_star_leaves_columns_unnamed_from_its_place_on() {
    let statements = [
        ("select * from u", Some(1)),
        ("SELECT DISTINCT a, u.*, c.* FROM u, c", Some(2)),
        ("update u set a = 1 returning *", Some(1)),
        ("select count(*), a * b from u", None),
        ("select a from (select * from u) t where exists (select * from c)", None),
    ];
    let first = |column| if let Column::Starred { first, .. } = column { Some(first) } else { None };
    for (sql, expected) in statements {
        let found = with_secrets(&SecretNames::default(), |secrets| secrets.columns_of(sql.as_bytes()));
        assert_eq!(found.into_iter().find_map(first), expected, "{sql}");
    }
}

#[test]
fn the_name_of_a_derived_query_tells_which_arguments_are_secrets() {
    let methods: [(&str, usize, &[usize]); 7] = [
        ("findByUsernameAndPassword", 2, &[1]),
        ("findFirst10ByPasswordAndNameOrderByIdDesc", 2, &[0]),
        ("existsByApiKeyIgnoreCase", 1, &[0]),
        ("countByAgeBetweenAndEmailIsNotNullOrCvvAndStatus", 4, &[2]),
        ("deleteAllByResetTokenInAndType", 2, &[0]),
        ("findByTokenTypeAndTokenExpiryBefore", 2, &[]),
        ("updatePasswordById", 2, &[0, 1]),
    ];
    for (method, count, expected) in methods {
        let descriptor = format!("({})V", "Ljava/lang/String;".repeat(count));
        let (signature, names) = (Signature::new("$Proxy1", method, &descriptor, &[]), SecretNames::default());
        let secrets: Vec<_> = (0..count).filter(|&at| signature.of_argument(&names, at) != Secrecy::None).collect();
        assert_eq!(secrets, expected, "{method}");
    }
}

#[test]
fn a_template_tells_which_of_its_arguments_are_secrets() {
    let templates: [(&str, &[u32]); 12] = [
        ("password={}", &[1]),
        ("password: {} for user {}", &[1]),
        ("{} logs in with pwd='{}' from {}", &[2]),
        ("Authorization: {} {}", &[1, 2]),
        ("to {} with Bearer {}", &[2]),
        (r"100% of \{} and {} have secret={}", &[2]),
        ("%d%%s%n{\"user\":\"%-8s\",\"apiKey\":\"%s\"}", &[3]),
        ("amqp://%2$s:%1$s@%3$s/", &[1]),
        ("run --user {1} --password {0,number}", &[1]),
        ("update u set password = '%s' where name = '%s'", &[1]),
        ("Unexpected token: {} with tokenCount={}", &[]),
        ("the password of {} has expired", &[]),
    ];
    for (template, expected) in templates {
        assert_eq!(secret_numbers(Clue::Template { text: 0, has_array: true }, template), expected, "{template}");
    }
}

#[test]
fn any_text_gives_spans_that_lie_within_it_in_order() {
    let mut random = fastrand::Rng::with_seed(20);
    with_secrets(&SecretNames::default(), |secrets| {
        for _ in 0..20_000 {
            let mut piece = || {
                let text = plain_and_hidden(TEXTS[random.usize(..TEXTS.len())]).0.into_bytes();
                let start = random.usize(..text.len()) * random.usize(..2);
                text[start..random.usize(start..=text.len())].to_vec()
            };
            let text = [piece(), piece(), piece()].concat();
            let found = secrets.within(&text, random.bool()).unwrap_or_default();
            let ends: Vec<_> = found.iter().flat_map(|span| [span.start, span.end]).collect();
            assert!(ends.is_sorted_by(|a, b| a < b) && ends.last() <= Some(&text.len()), "{}", text.escape_ascii());
            secrets.parameters_of(Clue::Prepare, &text);
            secrets.columns_of(&text);
        }
    });
}
