use super::*;

fn settings(url: &str, variables: &[(&str, &str)]) -> Result<Settings> {
    let variable = |name: &str| variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string());
    Settings::new(url, &variable, None)
}

fn hosts(url: &str, variables: &[(&str, &str)]) -> Vec<String> {
    settings(url, variables).unwrap().hosts.iter().map(Host::to_string).collect()
}

#[test]
fn the_url_comes_before_the_variables() {
    let variables = [("PGHOST", "b.example"), ("PGPORT", "7"), ("PGUSER", "ben"), ("PGPASSWORD", "other")];
    assert_eq!(hosts("postgres://", &variables), ["b.example:7"]);
    assert_eq!(hosts("postgresql://A.example,[::1]/x", &variables), ["a.example:7", "[::1]:7"]);
    assert_eq!(hosts("postgres://a.example:1,c.example", &variables), ["a.example:1", "c.example:5432"]);
    assert_eq!(hosts("postgres://%2Fsockets/x", &variables), ["/sockets/.s.PGSQL.7"]);
    let given = settings("postgres://ana%40ward:p@ss%2F@a.example", &variables).unwrap();
    assert_eq!((&*given.user, &*given.database), ("ana@ward", "ana@ward"));
    assert_eq!(given.config(&given.hosts[0]).get_password().unwrap(), b"p@ss/");
}

#[test]
fn the_address_to_allow_is_the_one_that_is_contacted() {
    let addresses = |url, variables| {
        Vec::from_iter(settings(url, variables).unwrap().addresses().map(|address| address.host().to_owned()))
    };
    assert_eq!(addresses("postgres://localhost", &[("PGHOSTADDR", "192.0.2.1")]), ["192.0.2.1"]);
    assert_eq!(addresses("postgres://%2Fsockets?hostaddr=192.0.2.1", &[]), ["192.0.2.1"]);
    assert_eq!(addresses("postgres://localhost?host=a.example", &[]), ["a.example"]);
    assert_eq!(addresses("postgres://localhost,%2Fsockets,a.example", &[]), ["localhost", "a.example"]);
    assert!(settings("postgres://", &[("PGHOST", "localhost#.a.example")]).is_err());
}

#[test]
fn a_mistake_is_refused_without_repeating_the_password() {
    for url in [
        "mysql://ana:secret@a.example",
        "postgres://ana:12/secret@a.example",
        "postgres://ana:12?secret@a.example",
        "postgres://ana:12?secret=x@a.example",
        "postgres://ana:secret",
        "postgres://ana:secret%ff@a.example",
        "postgres://a.example?sslmode=secret",
        "postgres://a.example?sslmode=require&sslrootcert=system",
    ] {
        let error = settings(url, &[]).err().unwrap();
        assert!(error.hint.is_some() && !error.to_string().contains("secret"), "{error}");
    }
    assert!(settings("postgres://", &[("PGSERVICE", "ward")]).err().unwrap().message.contains("PGSERVICE"));
}
