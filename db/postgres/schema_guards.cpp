#include "db/postgres/schema.hpp"

namespace podwave::db::postgres {

const std::string_view first_helpers = R"sql(
-- As much of SQLite's functions as the queries and the views use.
CREATE FUNCTION instr(whole text, part text) RETURNS integer LANGUAGE sql IMMUTABLE RETURN strpos(whole, part);
CREATE FUNCTION strftime(format text, seconds numeric, origin text) RETURNS text LANGUAGE sql STABLE
  RETURN to_char(to_timestamp(seconds) AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"');
CREATE FUNCTION json_each(object text) RETURNS TABLE (key text, value text) LANGUAGE sql IMMUTABLE
  BEGIN ATOMIC SELECT * FROM json_each_text(replace(object, '\u0000', '\ufffd')::json); END;

CREATE TABLE schema_version (version bigint NOT NULL);
INSERT INTO schema_version VALUES (0);
)sql";

const std::string_view first_guards = R"sql(
-- An inventory is too long for a B-tree.
CREATE INDEX inventories_by_content ON inventories USING hash (entries);
ALTER TABLE steps SET (fillfactor = 60);

CREATE VIEW audit_figures AS
SELECT id AS verdict, figure ->> 0 AS name, (figure ->> 1)::float8 AS value, (figure ->> 2)::float8 AS least,
  (figure ->> 3)::float8 AS most
FROM verdicts, json_array_elements(figures::json) AS figure;

-- Writers take turns, as in SQLite, since each event's hash covers the one before it.
CREATE TABLE turn ();
CREATE FUNCTION take_turn(longest_pause text) RETURNS void LANGUAGE plpgsql AS $$ BEGIN
  PERFORM set_config('idle_in_transaction_session_timeout', longest_pause, true);
  LOCK TABLE turn IN EXCLUSIVE MODE;
END $$;

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
  RAISE 'history is append-only';
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON events EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON verdicts EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON plans EXECUTE FUNCTION refuse_change();

-- Whoever may call one of these may make that kind of request.
CREATE FUNCTION may_steer() RETURNS boolean LANGUAGE sql RETURN true;
CREATE FUNCTION may_approve() RETURNS boolean LANGUAGE sql RETURN true;

CREATE FUNCTION check_request() RETURNS trigger LANGUAGE plpgsql SET search_path = podwave, pg_temp AS $$
DECLARE
  needed text := CASE WHEN replace(NEW.wish, '\u0000', '')::json ->> 'verb' = 'approve' THEN 'approve' ELSE 'steer' END;
BEGIN
  IF NOT has_function_privilege('may_' || needed || '()', 'EXECUTE') THEN
    RAISE insufficient_privilege USING MESSAGE = format('it takes the role %s',
      role_name(CASE needed WHEN 'approve' THEN 'approver' ELSE 'operator' END));
  END IF;
  -- The owner brings others' requests along from an earlier database.
  IF NEW.person != session_user AND NOT has_table_privilege('requests', 'TRIGGER') THEN
    RAISE insufficient_privilege USING MESSAGE = 'a request is made under the name of its login';
  END IF;
  RETURN NEW;
END $$;
CREATE TRIGGER asked_by_login BEFORE INSERT ON requests FOR EACH ROW EXECUTE FUNCTION check_request();

CREATE FUNCTION check_event() RETURNS trigger LANGUAGE plpgsql SET search_path = podwave, pg_temp AS $$ BEGIN
  IF NEW.kind IN ('seen', 'outside') AND NEW.person = '' OR NEW.kind = 'request' AND NEW.person = session_user
    AND NEW.step IN ('import', 'prune', 'trust', 'interruptions', 'fence') THEN RETURN NEW; END IF;
  RAISE insufficient_privilege USING MESSAGE = 'only a controller records that, or speaks for another person';
END $$;
-- The condition is parsed anew for each of a controller's events, so it is short.
CREATE TRIGGER written_by_login BEFORE INSERT ON events FOR EACH ROW
  WHEN (NOT has_table_privilege('rollouts'::regclass, 'INSERT')) EXECUTE FUNCTION check_event();

CREATE FUNCTION refuse_plan() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
  RAISE insufficient_privilege USING MESSAGE = 'a plan is applied under the name of its login';
END $$;
CREATE TRIGGER applied_by_login BEFORE INSERT ON plans FOR EACH ROW
  WHEN (NEW.applied_by != session_user AND NOT has_table_privilege('plans'::regclass, 'TRIGGER'))
  EXECUTE FUNCTION refuse_plan();

CREATE FUNCTION duties() RETURNS text[] LANGUAGE sql RETURN '{reader,operator,approver,controller,worker}'::text[];
CREATE FUNCTION role_name(duty text) RETURNS text LANGUAGE sql RETURN current_database() || '_' || duty;

CREATE FUNCTION grant_rights() RETURNS void LANGUAGE plpgsql SET search_path = podwave, pg_temp AS $$
DECLARE
  duty text;
  granted text;
BEGIN
  REVOKE ALL ON ALL FUNCTIONS IN SCHEMA podwave FROM PUBLIC;
  FOREACH duty IN ARRAY duties() LOOP
    BEGIN
      EXECUTE format('CREATE ROLE %I', role_name(duty));
    EXCEPTION WHEN duplicate_object OR insufficient_privilege THEN
    END;
    CONTINUE WHEN NOT EXISTS (SELECT FROM pg_roles WHERE rolname = role_name(duty));
    FOR granted IN SELECT what FROM (VALUES
      (duties(), 'USAGE ON SCHEMA podwave'),
      (duties(), 'EXECUTE ON FUNCTION instr, strftime, podwave.json_each, duties, role_name'),
      ('{reader,operator,approver,controller}', 'SELECT ON ALL TABLES IN SCHEMA podwave'),
      ('{worker}', 'SELECT ON schema_version, site, plans, pins, members, image_pieces'),
      ('{operator,controller,worker}', 'EXECUTE ON FUNCTION take_turn'),
      ('{operator,controller,worker}', 'UPDATE ON turn'),
      ('{operator,controller,worker}', 'INSERT ON pins'),
      ('{operator,approver}', 'INSERT (rollout, wish, person, reason, ticket) ON requests'),
      ('{approver}', 'EXECUTE ON FUNCTION may_approve'),
      ('{operator}', 'EXECUTE ON FUNCTION may_steer, fence_member'),
      ('{operator}', 'INSERT ON plans, planned_pods, planned_waves, planned_changes, planned_versions'),
      ('{operator}', 'INSERT, DELETE ON image_pieces'),
      ('{operator}', 'UPDATE ON pins'),
      -- The roster and scans. A controller has scans of its own.
      ('{operator,controller}', 'INSERT, UPDATE ON site, pods, devices, platform_aliases, component_entries'),
      ('{operator,controller}', 'INSERT, UPDATE, DELETE ON fleet_files, labels'),
      ('{operator,controller}', 'INSERT, UPDATE (until) ON absences'),
      ('{operator,controller}', 'INSERT ON events, inventories, sightings, interruption_log, watches'),
      ('{operator,controller}',
        'UPDATE (last_seen_at, domain, is_domain_doubted, installing, installing_since) ON sightings'),
      ('{operator,controller}', 'INSERT, DELETE ON errands'),
      ('{controller}', 'INSERT, UPDATE ON rollouts, overrides, halts, rollout_pods, visits, steps, quarantines'),
      ('{controller}', 'INSERT, UPDATE ON interruptions, workload'),
      ('{controller}', 'INSERT, UPDATE, DELETE ON restraints, baselines'),
      ('{controller}', 'INSERT ON verdicts, controller_starts'),
      ('{controller}', 'UPDATE (done_at, answer, refused) ON requests'),
      ('{controller}', 'EXECUTE ON FUNCTION take_lead, cancel_earlier_actions, dispatch, end_stale_sessions'),
      ('{worker}', 'EXECUTE ON FUNCTION enlist, take_errand, finish_errand'),
      ('{controller,worker}', 'EXECUTE ON FUNCTION renew_lease, require_lease, end_member, exchange')
    ) AS rights (whose, what) WHERE duty = ANY (whose) LOOP
      EXECUTE format('GRANT %s TO %I', granted, role_name(duty));
    END LOOP;
  END LOOP;
END $$;
)sql";

}  // namespace podwave::db::postgres
