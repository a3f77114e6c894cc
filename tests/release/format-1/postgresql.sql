
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA podwave;

CREATE TYPE podwave.work_order AS (
	verb text,
	id bigint,
	pod text,
	area text,
	device text,
	step text,
	is_urgent boolean,
	permit bigint,
	body text
);

CREATE TYPE podwave.work_report AS (
	number bigint,
	action bigint,
	intent bigint,
	is_last boolean,
	body text
);

CREATE FUNCTION podwave.cancel_earlier_actions(generation bigint) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'podwave', 'pg_temp'
    AS $$ BEGIN
  IF require_lease(generation) != '' THEN RAISE insufficient_privilege; END IF;
  PERFORM FROM claims ORDER BY pod, area FOR UPDATE;
  DELETE FROM actions WHERE owner IS NULL;
  UPDATE actions SET is_cancelled = true, has_news = true;
  UPDATE claims SET has_news = true WHERE pod IN (SELECT pod FROM actions);
  NOTIFY podwave_work;
END $$;

CREATE FUNCTION podwave.check_event() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'podwave', 'pg_temp'
    AS $$ BEGIN
  IF NEW.kind IN ('seen', 'outside') AND NEW.person = '' OR NEW.kind = 'request' AND NEW.person = session_user
    AND NEW.step IN ('import', 'prune', 'trust', 'interruptions', 'fence') THEN RETURN NEW; END IF;
  RAISE insufficient_privilege USING MESSAGE = 'only a controller records that, or speaks for another person';
END $$;

CREATE FUNCTION podwave.check_request() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'podwave', 'pg_temp'
    AS $$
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

CREATE FUNCTION podwave.dispatch(generation bigint, listed json) RETURNS TABLE(of_action bigint, of_intent bigint, report text)
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'podwave', 'pg_temp'
    AS $$
DECLARE
  orders work_order[] := ARRAY (SELECT json_populate_recordset(NULL::work_order, listed));
BEGIN
  IF require_lease(generation) != '' THEN RAISE insufficient_privilege; END IF;
  IF cardinality(orders) > 0 THEN
    INSERT INTO claims SELECT DISTINCT pod COLLATE "C", area COLLATE "C", NULL::bigint, true FROM unnest(orders) ORDER BY 1, 2
    ON CONFLICT (pod, area) DO UPDATE SET has_news = true;
    INSERT INTO actions (id, pod, area, device, step, is_urgent, body)
    SELECT id, pod, area, device, step, is_urgent, body FROM unnest(orders) WHERE verb = 'start';
    UPDATE actions SET permit = given.permit, seen_before = given.body, has_news = true
    FROM unnest(orders) AS given WHERE verb = 'permit' AND actions.id = given.id;
    UPDATE actions SET is_cancelled = true, has_news = true
    FROM unnest(orders) AS given WHERE verb = 'cancel' AND actions.id = given.id;
    NOTIFY podwave_work;
  END IF;
  RETURN QUERY WITH taken AS (DELETE FROM reports RETURNING *) SELECT action, intent, body FROM taken ORDER BY id;
END $$;

CREATE FUNCTION podwave.duties() RETURNS text[]
    LANGUAGE sql
    RETURN '{reader,operator,approver,controller,worker}'::text[];

CREATE FUNCTION podwave.end_member(member bigint, how text) RETURNS void
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'podwave', 'pg_temp'
    AS $$ BEGIN
  PERFORM FROM members WHERE id = member AND ending IS NULL AND how IN ('left', 'dead')
    AND (login = session_user OR how = 'dead' AND has_lapsed) FOR UPDATE;
  IF FOUND THEN UPDATE members SET has_lapsed = true, ending = how WHERE id = member; END IF;
  NOTIFY podwave_work;
END $$;

CREATE FUNCTION podwave.end_stale_sessions() RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'podwave', 'pg_temp'
    AS $$ BEGIN
  PERFORM pg_terminate_backend(session.pid) FROM pg_stat_activity AS session JOIN members
    ON application_name = 'podwave generation ' || id
  WHERE datname = current_database() AND usename = session_user AND xact_start IS NOT NULL
    AND session.pid != pg_backend_pid() AND ending IS DISTINCT FROM 'left'
    AND (has_lapsed OR expires_at <= clock_timestamp());
END $$;

CREATE FUNCTION podwave.lease_end() RETURNS timestamp with time zone
    LANGUAGE sql
    RETURN (clock_timestamp() + '00:00:10'::interval);

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE podwave.members (
    id bigint NOT NULL,
    area text NOT NULL,
    login text DEFAULT SESSION_USER NOT NULL,
    host text NOT NULL,
    pid bigint NOT NULL,
    mark text NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    has_lapsed boolean DEFAULT false NOT NULL,
    ending text,
    CONSTRAINT members_ending_check CHECK ((ending = ANY (ARRAY['left'::text, 'dead'::text, 'fenced'::text])))
);

CREATE FUNCTION podwave.enlist(its_area text, its_host text, its_pid bigint, its_mark text) RETURNS bigint
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'podwave', 'pg_temp'
    BEGIN ATOMIC
 INSERT INTO podwave.members (area, host, pid, mark, expires_at)  SELECT enlist.its_area AS its_area,
             enlist.its_host AS its_host,
             enlist.its_pid AS its_pid,
             enlist.its_mark AS its_mark,
             podwave.lease_end() AS lease_end
           WHERE (enlist.its_area <> ''::text)
   RETURNING members.id;
END;

CREATE FUNCTION podwave.exchange(member bigint, listed json) RETURNS TABLE(of_action bigint, its_order text, its_reading text, its_permit bigint, was_cancelled boolean)
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'podwave', 'pg_temp'
    AS $$
DECLARE
  own_area text := require_lease(member);
  told work_report[] := ARRAY (SELECT json_populate_recordset(NULL::work_report, listed));
  lapsed bigint[] := ARRAY (SELECT id FROM members WHERE has_lapsed AND (
    EXISTS (SELECT FROM claims WHERE owner = members.id AND area = own_area) OR ending IS NULL));
  is_led boolean := EXISTS (SELECT FROM members WHERE area = '' AND NOT has_lapsed);
  pods text[];
  held text[] := '{}';
  unsettled text[] := '{}';
BEGIN
  pods := ARRAY (SELECT pod FROM claims WHERE area = own_area AND owner = member AND pod = ANY (ARRAY (
      SELECT pod FROM claims WHERE area = own_area AND has_news
      UNION SELECT pod FROM actions JOIN unnest(told) ON id = action
      UNION SELECT pod FROM actions WHERE NOT is_led AND owner = member AND NOT is_cancelled))
    ORDER BY pod FOR UPDATE);
  WITH free AS (
    SELECT pod FROM claims WHERE area = own_area AND (owner IS NULL OR owner = ANY (lapsed))
    LIMIT 500 FOR UPDATE SKIP LOCKED
  ), won AS (
    UPDATE claims SET owner = member, has_news = true FROM free WHERE area = own_area AND claims.pod = free.pod
    RETURNING claims.pod
  ) SELECT pods || ARRAY (SELECT pod FROM won) INTO pods;

  IF cardinality(told) > 0 THEN
    INSERT INTO reports (action, intent, body)
    SELECT action, intent, news.body FROM unnest(told) AS news JOIN actions ON id = action
    WHERE owner = member AND NOT is_cancelled AND news.body != '' ORDER BY number;
    UPDATE actions SET is_armed = true FROM unnest(told)
    WHERE id = action AND owner = member AND intent IS NOT NULL AND NOT is_armed;
    DELETE FROM actions USING unnest(told) WHERE id = action AND owner = member AND is_last;
    NOTIFY podwave_reports;
  END IF;
  IF cardinality(pods) = 0 THEN RETURN; END IF;

  -- With no leader nobody could stop them. It is asked again under the locks, lest a new leader's be hit.
  IF NOT is_led AND NOT EXISTS (SELECT FROM members WHERE area = '' AND NOT has_lapsed) THEN
    UPDATE actions SET is_cancelled = true, has_news = true WHERE pod = ANY (pods) AND area = own_area AND NOT is_cancelled;
  END IF;
  -- Both are rare, and each look at a pod's actions costs much.
  IF EXISTS (SELECT FROM actions WHERE pod = ANY (pods) AND (owner != member OR is_cancelled)) THEN
    -- What an earlier owner has left is free again, unless that one may still act on it.
    UPDATE actions SET owner = NULL, is_armed = false, permit = NULL FROM members
    WHERE pod = ANY (pods) AND actions.area = own_area AND members.id = owner AND owner != member
      AND has_lapsed AND (NOT is_armed OR ending IS NOT NULL);
    DELETE FROM actions WHERE pod = ANY (pods) AND area = own_area AND owner IS NULL AND is_cancelled;
    -- Nothing begins on a pod while another process may send something there that the controller does not wait for.
    held := ARRAY (SELECT pod FROM actions_in_doubt WHERE pod = ANY (pods) AND owner != member
      UNION SELECT pod FROM actions JOIN members ON members.id = owner
      WHERE pod = ANY (pods) AND owner != member AND is_armed AND is_cancelled AND ending IS NULL);
    unsettled := held || ARRAY (SELECT pod FROM actions WHERE pod = ANY (pods) AND area = own_area AND owner != member);
  END IF;

  RETURN QUERY WITH changed AS (
    UPDATE actions SET has_news = false WHERE pod = ANY (pods) AND owner = member AND has_news
    RETURNING id, NULL::text, NULL::text, permit, is_cancelled
  ) SELECT * FROM changed;
  RETURN QUERY WITH begun AS (
    UPDATE actions SET owner = member, has_news = false
    WHERE pod = ANY (pods) AND area = own_area AND owner IS NULL AND (is_urgent OR pod != ALL (held))
    RETURNING id, body, seen_before, permit, is_cancelled
  ) SELECT * FROM begun ORDER BY id;
  UPDATE claims SET has_news = false WHERE pod = ANY (pods) AND area = own_area AND has_news AND pod != ALL (unsettled);
END $$;

CREATE FUNCTION podwave.fence_member(member bigint) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'podwave', 'pg_temp'
    AS $$ BEGIN
  PERFORM note_lapses();
  NOTIFY podwave_work;
  UPDATE members SET ending = 'fenced' WHERE id = member AND has_lapsed AND ending IS NULL;
  RETURN FOUND;
END $$;

CREATE FUNCTION podwave.require_lease(member bigint) RETURNS text
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'podwave', 'pg_temp'
    AS $$
DECLARE
  its_area text;
BEGIN
  SELECT area INTO its_area FROM members
  WHERE id = member AND login = session_user AND NOT has_lapsed AND expires_at > clock_timestamp() FOR KEY SHARE;
  IF NOT FOUND THEN RAISE 'the lease has run out' USING ERRCODE = 'PW001'; END IF;
  RETURN its_area;
END $$;

CREATE TABLE podwave.errands (
    id bigint NOT NULL,
    area text NOT NULL,
    asked_at timestamp with time zone DEFAULT now() NOT NULL,
    question text NOT NULL,
    owner bigint,
    answer text
);

CREATE FUNCTION podwave.finish_errand(member bigint, errand bigint, its_answer text) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'podwave', 'pg_temp'
    BEGIN ATOMIC
 SELECT podwave.require_lease(member) AS require_lease;
 UPDATE podwave.errands SET answer = finish_errand.its_answer
   WHERE ((errands.id = finish_errand.errand) AND (errands.owner = finish_errand.member));
END;

CREATE FUNCTION podwave.grant_rights() RETURNS void
    LANGUAGE plpgsql
    SET search_path TO 'podwave', 'pg_temp'
    AS $$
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

CREATE FUNCTION podwave.instr(whole text, part text) RETURNS integer
    LANGUAGE sql IMMUTABLE
    RETURN strpos(whole, part);

CREATE FUNCTION podwave.json_each(object text) RETURNS TABLE(key text, value text)
    LANGUAGE sql IMMUTABLE
    BEGIN ATOMIC
 SELECT json_each_text.key,
     json_each_text.value
    FROM json_each_text((replace(json_each.object, '\u0000'::text, '\ufffd'::text))::json) json_each_text(key, value);
END;

CREATE FUNCTION podwave.may_approve() RETURNS boolean
    LANGUAGE sql
    RETURN true;

CREATE FUNCTION podwave.may_steer() RETURNS boolean
    LANGUAGE sql
    RETURN true;

CREATE FUNCTION podwave.note_lapses() RETURNS void
    LANGUAGE sql
    BEGIN ATOMIC
 UPDATE podwave.members SET has_lapsed = true
   WHERE (members.id IN ( SELECT members_1.id
            FROM podwave.members members_1
           WHERE ((members_1.ending IS NULL) AND (NOT members_1.has_lapsed) AND (members_1.expires_at <= clock_timestamp()))
          FOR UPDATE OF members_1 SKIP LOCKED));
END;

CREATE FUNCTION podwave.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
  RAISE 'history is append-only';
END $$;

CREATE FUNCTION podwave.refuse_plan() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN
  RAISE insufficient_privilege USING MESSAGE = 'a plan is applied under the name of its login';
END $$;

CREATE FUNCTION podwave.renew_lease(member bigint) RETURNS boolean
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'podwave', 'pg_temp'
    AS $$ BEGIN
  PERFORM note_lapses();
  UPDATE members SET expires_at = lease_end()
  WHERE id = member AND login = session_user AND NOT has_lapsed AND expires_at > clock_timestamp();
  RETURN FOUND;
END $$;

CREATE FUNCTION podwave.role_name(duty text) RETURNS text
    LANGUAGE sql
    RETURN (((current_database())::text || '_'::text) || duty);

CREATE FUNCTION podwave.strftime(format text, seconds numeric, origin text) RETURNS text
    LANGUAGE sql STABLE
    RETURN to_char((to_timestamp((seconds)::double precision) AT TIME ZONE 'UTC'::text), 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'::text);

CREATE FUNCTION podwave.take_errand(member bigint) RETURNS TABLE(errand bigint, its_question text)
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'podwave', 'pg_temp'
    AS $$
DECLARE
  own_area text := require_lease(member);
BEGIN
  DELETE FROM errands WHERE area = own_area AND asked_at < now() - interval '1 day';
  RETURN QUERY UPDATE errands SET owner = member WHERE id = (
    SELECT id FROM errands WHERE area = own_area AND answer IS NULL
      AND NOT EXISTS (SELECT FROM members WHERE members.id = owner AND NOT has_lapsed)
    ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
  RETURNING id, question;
END $$;

CREATE FUNCTION podwave.take_lead(its_host text, its_pid bigint, its_mark text) RETURNS bigint
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'podwave', 'pg_temp'
    AS $$
DECLARE
  generation bigint;
BEGIN
  PERFORM note_lapses();
  INSERT INTO members (area, host, pid, mark, expires_at) SELECT '', its_host, its_pid, its_mark, lease_end()
  WHERE NOT EXISTS (SELECT FROM members WHERE area = '' AND NOT has_lapsed)
  ON CONFLICT DO NOTHING RETURNING id INTO generation;
  RETURN generation;
END $$;

CREATE FUNCTION podwave.take_turn(longest_pause text) RETURNS void
    LANGUAGE plpgsql
    AS $$ BEGIN
  PERFORM set_config('idle_in_transaction_session_timeout', longest_pause, true);
  LOCK TABLE turn IN EXCLUSIVE MODE;
END $$;

CREATE TABLE podwave.absences (
    pod text NOT NULL COLLATE pg_catalog."C",
    since bigint,
    until bigint
);

CREATE TABLE podwave.actions (
    id bigint NOT NULL,
    pod text NOT NULL COLLATE pg_catalog."C",
    area text NOT NULL COLLATE pg_catalog."C",
    device text NOT NULL,
    step text NOT NULL,
    is_urgent boolean NOT NULL,
    body text NOT NULL,
    owner bigint,
    is_armed boolean DEFAULT false NOT NULL,
    is_cancelled boolean DEFAULT false NOT NULL,
    permit bigint,
    seen_before text,
    has_news boolean DEFAULT false NOT NULL
)
WITH (fillfactor='50', autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000');

CREATE VIEW podwave.actions_in_doubt AS
 SELECT actions.id,
    actions.pod,
    actions.area,
    actions.device,
    actions.step,
    actions.is_urgent,
    actions.body,
    actions.owner,
    actions.is_armed,
    actions.is_cancelled,
    actions.permit,
    actions.seen_before,
    actions.has_news
   FROM (podwave.actions
     JOIN podwave.members ON ((members.id = actions.owner)))
  WHERE (actions.is_armed AND (members.ending IS NULL) AND (members.has_lapsed OR (members.expires_at <= clock_timestamp())));

CREATE TABLE podwave.devices (
    name text NOT NULL COLLATE pg_catalog."C",
    pod text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL COLLATE pg_catalog."C",
    gpus bigint NOT NULL,
    is_listed bigint NOT NULL
);

CREATE TABLE podwave.pods (
    name text NOT NULL COLLATE pg_catalog."C",
    platform text NOT NULL COLLATE pg_catalog."C",
    gpus bigint NOT NULL,
    state text NOT NULL COLLATE pg_catalog."C",
    listed_at bigint NOT NULL,
    dropped_at bigint
);

CREATE VIEW podwave.audit_devices AS
 SELECT devices.name AS device,
    devices.pod,
    devices.role,
    pods.platform,
    devices.gpus,
    devices.is_listed
   FROM (podwave.devices
     JOIN podwave.pods ON ((pods.name = devices.pod)));

CREATE TABLE podwave.events (
    id bigint NOT NULL,
    at bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    rollout bigint,
    pod text NOT NULL COLLATE pg_catalog."C",
    device text NOT NULL COLLATE pg_catalog."C",
    step text NOT NULL COLLATE pg_catalog."C",
    component text NOT NULL COLLATE pg_catalog."C",
    text text NOT NULL COLLATE pg_catalog."C",
    person text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL COLLATE pg_catalog."C",
    ticket text NOT NULL COLLATE pg_catalog."C",
    outcome text NOT NULL COLLATE pg_catalog."C",
    named_pods text NOT NULL COLLATE pg_catalog."C",
    hash text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE podwave.plans (
    rollout bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    digest text NOT NULL COLLATE pg_catalog."C",
    release text NOT NULL COLLATE pg_catalog."C",
    purpose text NOT NULL COLLATE pg_catalog."C",
    author text NOT NULL COLLATE pg_catalog."C",
    applied_by text NOT NULL COLLATE pg_catalog."C",
    outline text NOT NULL COLLATE pg_catalog."C",
    content text NOT NULL COLLATE pg_catalog."C"
);

CREATE VIEW podwave.audit_events AS
 SELECT events.id,
    podwave.strftime('%Y-%m-%dT%H:%M:%fZ'::text, ((events.at)::numeric / '1000'::numeric), 'unixepoch'::text) AS at,
    events.kind,
    plans.name AS rollout,
    events.pod,
    events.device,
    events.step,
    events.component,
    events.outcome,
    events.text,
    events.person,
    events.reason,
    events.ticket,
    events.named_pods,
    events.hash
   FROM (podwave.events
     LEFT JOIN podwave.plans USING (rollout));

CREATE TABLE podwave.verdicts (
    id bigint NOT NULL,
    at bigint NOT NULL,
    rollout bigint NOT NULL,
    gate text NOT NULL COLLATE pg_catalog."C",
    step text NOT NULL COLLATE pg_catalog."C",
    platform text NOT NULL COLLATE pg_catalog."C",
    pod text NOT NULL COLLATE pg_catalog."C",
    device text NOT NULL COLLATE pg_catalog."C",
    serial text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    fault text NOT NULL COLLATE pg_catalog."C",
    detail text NOT NULL COLLATE pg_catalog."C",
    figures text NOT NULL COLLATE pg_catalog."C",
    remapped_rows double precision,
    uncorrected_errors double precision,
    host_errors double precision,
    held_watts double precision,
    output bytea NOT NULL
);

CREATE VIEW podwave.audit_figures AS
 SELECT verdicts.id AS verdict,
    (figure.value ->> 0) AS name,
    ((figure.value ->> 1))::double precision AS value,
    ((figure.value ->> 2))::double precision AS "least",
    ((figure.value ->> 3))::double precision AS most
   FROM podwave.verdicts,
    LATERAL json_array_elements((verdicts.figures)::json) figure(value);

CREATE TABLE podwave.interruption_log (
    at bigint NOT NULL,
    device text NOT NULL COLLATE pg_catalog."C",
    pod text NOT NULL COLLATE pg_catalog."C",
    job text NOT NULL COLLATE pg_catalog."C"
);

CREATE VIEW podwave.audit_interruptions AS
 SELECT podwave.strftime('%Y-%m-%dT%H:%M:%fZ'::text, ((interruption_log.at)::numeric / '1000'::numeric), 'unixepoch'::text) AS at,
    interruption_log.pod,
    interruption_log.device,
    interruption_log.job
   FROM podwave.interruption_log;

CREATE TABLE podwave.labels (
    pod text NOT NULL COLLATE pg_catalog."C",
    key text NOT NULL COLLATE pg_catalog."C",
    value text NOT NULL COLLATE pg_catalog."C"
);

CREATE VIEW podwave.audit_labels AS
 SELECT labels.pod,
    labels.key,
    labels.value
   FROM podwave.labels;

CREATE TABLE podwave.planned_pods (
    rollout bigint NOT NULL,
    "position" bigint NOT NULL,
    pod text NOT NULL COLLATE pg_catalog."C",
    platform text NOT NULL COLLATE pg_catalog."C",
    gpus bigint NOT NULL,
    only_devices text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE podwave.planned_waves (
    rollout bigint NOT NULL,
    wave bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE podwave.rollout_pods (
    rollout bigint NOT NULL,
    "position" bigint NOT NULL,
    wave bigint NOT NULL,
    state text NOT NULL COLLATE pg_catalog."C",
    since bigint NOT NULL,
    touched bigint NOT NULL,
    staging_ms bigint NOT NULL,
    drained_at bigint,
    emptied_at bigint,
    returned_at bigint,
    trays_passed bigint NOT NULL,
    trays_failed bigint NOT NULL,
    devices_quarantined bigint NOT NULL,
    note text NOT NULL COLLATE pg_catalog."C",
    staged bigint NOT NULL,
    expected_ms bigint NOT NULL,
    performance_before double precision,
    performance_after double precision,
    recalled_at bigint,
    recall_ms bigint NOT NULL,
    replanned text NOT NULL COLLATE pg_catalog."C",
    configurations text NOT NULL COLLATE pg_catalog."C",
    earlier_out_ms bigint NOT NULL
);

CREATE VIEW podwave.audit_pods AS
 SELECT plans.name AS rollout,
    planned_pods.pod,
    planned_pods.platform,
    planned_pods.gpus,
    planned_waves.name AS wave,
    rollout_pods.state AS outcome,
    rollout_pods.touched,
    podwave.strftime('%Y-%m-%dT%H:%M:%fZ'::text, ((rollout_pods.drained_at)::numeric / '1000'::numeric), 'unixepoch'::text) AS drained_at,
    podwave.strftime('%Y-%m-%dT%H:%M:%fZ'::text, ((rollout_pods.emptied_at)::numeric / '1000'::numeric), 'unixepoch'::text) AS emptied_at,
    podwave.strftime('%Y-%m-%dT%H:%M:%fZ'::text, ((rollout_pods.returned_at)::numeric / '1000'::numeric), 'unixepoch'::text) AS returned_at,
    (((rollout_pods.returned_at - rollout_pods.emptied_at))::numeric / '1000'::numeric) AS pod_time_s,
    ((rollout_pods.staging_ms)::numeric / '1000'::numeric) AS staging_s,
    rollout_pods.note
   FROM (((podwave.rollout_pods
     JOIN podwave.planned_pods USING (rollout, "position"))
     JOIN podwave.planned_waves USING (rollout, wave))
     JOIN podwave.plans USING (rollout));

CREATE TABLE podwave.quarantines (
    pod text NOT NULL COLLATE pg_catalog."C",
    device text COLLATE pg_catalog."C",
    since bigint NOT NULL,
    reason text NOT NULL COLLATE pg_catalog."C",
    serial text NOT NULL COLLATE pg_catalog."C",
    told bigint DEFAULT 0 NOT NULL,
    lifted_at bigint,
    validated bigint,
    rowid bigint NOT NULL
);

CREATE VIEW podwave.audit_quarantines AS
 SELECT quarantines.pod,
    COALESCE(quarantines.device, ''::text) AS device,
    quarantines.serial,
    quarantines.reason,
    podwave.strftime('%Y-%m-%dT%H:%M:%fZ'::text, ((quarantines.since)::numeric / '1000'::numeric), 'unixepoch'::text) AS since,
    podwave.strftime('%Y-%m-%dT%H:%M:%fZ'::text, ((quarantines.lifted_at)::numeric / '1000'::numeric), 'unixepoch'::text) AS lifted_at,
    quarantines.validated
   FROM podwave.quarantines;

CREATE TABLE podwave.rollouts (
    id bigint NOT NULL,
    state text NOT NULL COLLATE pg_catalog."C",
    started_at bigint NOT NULL,
    ended_at bigint,
    wave bigint NOT NULL,
    wave_opened_at bigint NOT NULL,
    bake_ends_at bigint,
    stalled_since bigint,
    pause_reason text NOT NULL COLLATE pg_catalog."C",
    paused_by_person bigint NOT NULL,
    urgent bigint NOT NULL,
    stepwise bigint NOT NULL,
    approvals_given bigint NOT NULL,
    approved_waves text NOT NULL COLLATE pg_catalog."C",
    amended_policy text COLLATE pg_catalog."C",
    standings text NOT NULL COLLATE pg_catalog."C",
    busy_gpu_ms bigint NOT NULL,
    paused_by_gate text COLLATE pg_catalog."C",
    paused_platform text NOT NULL COLLATE pg_catalog."C",
    dormant_ms bigint NOT NULL
);

CREATE VIEW podwave.audit_rollouts AS
 SELECT plans.name AS rollout,
    plans.release,
    plans.purpose,
    plans.digest AS plan,
    plans.author,
    plans.applied_by,
    rollouts.state AS outcome,
    podwave.strftime('%Y-%m-%dT%H:%M:%fZ'::text, ((rollouts.started_at)::numeric / '1000'::numeric), 'unixepoch'::text) AS started_at,
    podwave.strftime('%Y-%m-%dT%H:%M:%fZ'::text, ((rollouts.ended_at)::numeric / '1000'::numeric), 'unixepoch'::text) AS ended_at
   FROM (podwave.plans
     JOIN podwave.rollouts ON ((rollouts.id = plans.rollout)));

CREATE TABLE podwave.planned_changes (
    rollout bigint NOT NULL,
    change bigint NOT NULL,
    component text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE podwave.steps (
    id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    device text COLLATE pg_catalog."C",
    change bigint,
    takes_ms bigint NOT NULL,
    follows text NOT NULL COLLATE pg_catalog."C",
    state text DEFAULT 'waiting'::text NOT NULL COLLATE pg_catalog."C",
    attempt bigint DEFAULT 0 NOT NULL,
    failures bigint DEFAULT 0 NOT NULL,
    had_effect bigint DEFAULT 0 NOT NULL,
    started_at bigint,
    ended_at bigint,
    until bigint,
    seen_before text COLLATE pg_catalog."C",
    fault text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    note text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C",
    marks text DEFAULT ''::text NOT NULL COLLATE pg_catalog."C"
)
WITH (fillfactor='60');

CREATE TABLE podwave.visits (
    id bigint NOT NULL,
    rollout bigint NOT NULL,
    "position" bigint NOT NULL,
    kind text NOT NULL COLLATE pg_catalog."C",
    opened_at bigint NOT NULL,
    admitted bigint NOT NULL,
    retreat text COLLATE pg_catalog."C",
    closed_at bigint,
    asking text NOT NULL COLLATE pg_catalog."C",
    permitted text NOT NULL COLLATE pg_catalog."C"
);

CREATE VIEW podwave.audit_steps AS
 SELECT plans.name AS rollout,
    planned_pods.pod,
    visits.id AS visit,
    visits.kind AS visit_kind,
    steps.device,
    steps.name AS step,
    steps.kind,
    planned_changes.component,
    steps.state AS outcome,
    steps.attempt AS attempts,
    podwave.strftime('%Y-%m-%dT%H:%M:%fZ'::text, ((steps.started_at)::numeric / '1000'::numeric), 'unixepoch'::text) AS started_at,
    podwave.strftime('%Y-%m-%dT%H:%M:%fZ'::text, ((steps.ended_at)::numeric / '1000'::numeric), 'unixepoch'::text) AS ended_at,
    (((steps.ended_at - steps.started_at))::numeric / '1000'::numeric) AS took_s,
    ((steps.takes_ms)::numeric / '1000'::numeric) AS usual_s,
    steps.note
   FROM ((((podwave.visits
     JOIN podwave.planned_pods USING (rollout, "position"))
     JOIN podwave.plans USING (rollout))
     CROSS JOIN podwave.steps)
     LEFT JOIN podwave.planned_changes ON (((planned_changes.rollout = visits.rollout) AND (planned_changes.change = steps.change))))
  WHERE ((steps.id >= (visits.id << 24)) AND (steps.id < ((visits.id + 1) << 24)));

CREATE VIEW podwave.audit_verdicts AS
 SELECT verdicts.id,
    podwave.strftime('%Y-%m-%dT%H:%M:%fZ'::text, ((verdicts.at)::numeric / '1000'::numeric), 'unixepoch'::text) AS at,
    plans.name AS rollout,
    verdicts.gate,
    verdicts.step,
    verdicts.platform,
    verdicts.pod,
    verdicts.device,
    verdicts.serial,
    verdicts.kind AS outcome,
    verdicts.fault,
    verdicts.detail
   FROM (podwave.verdicts
     LEFT JOIN podwave.plans USING (rollout));

CREATE TABLE podwave.inventories (
    id bigint NOT NULL,
    entries text NOT NULL COLLATE pg_catalog."C",
    traits text NOT NULL COLLATE pg_catalog."C",
    obstacles text NOT NULL COLLATE pg_catalog."C",
    inactive text NOT NULL COLLATE pg_catalog."C",
    staged text NOT NULL COLLATE pg_catalog."C",
    software_ids text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE podwave.sightings (
    id bigint NOT NULL,
    device text NOT NULL COLLATE pg_catalog."C",
    serial text NOT NULL COLLATE pg_catalog."C",
    inventory bigint NOT NULL,
    first_seen_at bigint NOT NULL,
    last_seen_at bigint NOT NULL,
    domain text NOT NULL COLLATE pg_catalog."C",
    is_domain_doubted bigint NOT NULL,
    pod text NOT NULL COLLATE pg_catalog."C",
    origin text NOT NULL COLLATE pg_catalog."C",
    rollout bigint,
    changed_after bigint,
    installed text NOT NULL COLLATE pg_catalog."C",
    installing text NOT NULL COLLATE pg_catalog."C",
    installing_since bigint
);

CREATE VIEW podwave.audit_versions AS
 SELECT sightings.device,
    sightings.pod,
    sightings.serial,
    entry.key AS entry,
    entry.value AS version,
    podwave.strftime('%Y-%m-%dT%H:%M:%fZ'::text, ((sightings.first_seen_at)::numeric / '1000'::numeric), 'unixepoch'::text) AS first_seen_at,
    podwave.strftime('%Y-%m-%dT%H:%M:%fZ'::text, ((sightings.last_seen_at)::numeric / '1000'::numeric), 'unixepoch'::text) AS last_seen_at,
    sightings.origin,
    plans.name AS rollout
   FROM (((podwave.sightings
     JOIN podwave.inventories ON ((inventories.id = sightings.inventory)))
     CROSS JOIN LATERAL podwave.json_each(inventories.entries) entry(key, value))
     LEFT JOIN podwave.plans USING (rollout));

CREATE TABLE podwave.baselines (
    pod text NOT NULL COLLATE pg_catalog."C",
    component text NOT NULL COLLATE pg_catalog."C",
    rollout bigint NOT NULL
);

CREATE TABLE podwave.claims (
    pod text NOT NULL COLLATE pg_catalog."C",
    area text NOT NULL COLLATE pg_catalog."C",
    owner bigint,
    has_news boolean NOT NULL
);

CREATE TABLE podwave.component_entries (
    platform text NOT NULL COLLATE pg_catalog."C",
    component text NOT NULL COLLATE pg_catalog."C",
    pattern text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE podwave.controller_starts (
    at bigint NOT NULL
);

ALTER TABLE podwave.controller_starts ALTER COLUMN at ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME podwave.controller_starts_at_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

ALTER TABLE podwave.errands ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME podwave.errands_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

ALTER TABLE podwave.events ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME podwave.events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE podwave.fleet_files (
    path text NOT NULL COLLATE pg_catalog."C",
    sha256 text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE podwave.halts (
    rollout bigint NOT NULL,
    number bigint NOT NULL,
    platform text NOT NULL COLLATE pg_catalog."C",
    gate text NOT NULL COLLATE pg_catalog."C",
    wave text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL COLLATE pg_catalog."C",
    blames_release bigint NOT NULL,
    recalls bigint NOT NULL
);

CREATE TABLE podwave.image_pieces (
    sha256 text NOT NULL,
    number bigint NOT NULL,
    bytes bytea NOT NULL
);

CREATE TABLE podwave.interruptions (
    rollout bigint NOT NULL,
    device text NOT NULL COLLATE pg_catalog."C",
    at bigint NOT NULL,
    job text NOT NULL COLLATE pg_catalog."C",
    hit_updated bigint NOT NULL,
    updated_share double precision,
    rowid bigint NOT NULL
);

ALTER TABLE podwave.interruptions ALTER COLUMN rowid ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME podwave.interruptions_rowid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

ALTER TABLE podwave.inventories ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME podwave.inventories_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

ALTER TABLE podwave.members ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME podwave.members_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE podwave.overrides (
    rollout bigint NOT NULL,
    gate text NOT NULL COLLATE pg_catalog."C",
    until bigint NOT NULL
);

CREATE TABLE podwave.pins (
    address text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL COLLATE pg_catalog."C",
    pinned_at bigint NOT NULL
);

CREATE TABLE podwave.planned_versions (
    rollout bigint NOT NULL,
    change bigint NOT NULL,
    is_way_back bigint NOT NULL,
    pattern text NOT NULL COLLATE pg_catalog."C",
    version text NOT NULL COLLATE pg_catalog."C",
    rowid bigint NOT NULL
);

ALTER TABLE podwave.planned_versions ALTER COLUMN rowid ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME podwave.planned_versions_rowid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

ALTER TABLE podwave.plans ALTER COLUMN rollout ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME podwave.plans_rollout_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE podwave.platform_aliases (
    platform text NOT NULL COLLATE pg_catalog."C",
    alias text NOT NULL COLLATE pg_catalog."C"
);

ALTER TABLE podwave.quarantines ALTER COLUMN rowid ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME podwave.quarantines_rowid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE podwave.reports (
    id bigint NOT NULL,
    action bigint NOT NULL,
    intent bigint,
    body text NOT NULL
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='5000');

ALTER TABLE podwave.reports ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME podwave.reports_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE podwave.requests (
    id bigint NOT NULL,
    rollout bigint,
    wish text NOT NULL COLLATE pg_catalog."C",
    person text NOT NULL COLLATE pg_catalog."C",
    reason text NOT NULL COLLATE pg_catalog."C",
    ticket text NOT NULL COLLATE pg_catalog."C",
    done_at bigint,
    answer text COLLATE pg_catalog."C",
    refused bigint
);

ALTER TABLE podwave.requests ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME podwave.requests_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE podwave.restraints (
    kind text NOT NULL COLLATE pg_catalog."C",
    pod text NOT NULL COLLATE pg_catalog."C",
    since bigint NOT NULL,
    origin text NOT NULL COLLATE pg_catalog."C",
    rowid bigint NOT NULL
);

ALTER TABLE podwave.restraints ALTER COLUMN rowid ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME podwave.restraints_rowid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

ALTER TABLE podwave.rollouts ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME podwave.rollouts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE podwave.schema_version (
    version bigint NOT NULL
);

ALTER TABLE podwave.sightings ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME podwave.sightings_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE podwave.site (
    id bigint NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    clock_speed bigint NOT NULL,
    clock_epoch bigint NOT NULL,
    roster_digest text NOT NULL COLLATE pg_catalog."C",
    is_rehearsal bigint DEFAULT 0 NOT NULL,
    as_of bigint,
    scheduled_scan_at bigint,
    moved_to text COLLATE pg_catalog."C",
    CONSTRAINT site_id_check CHECK ((id = 1))
);

ALTER TABLE podwave.site ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME podwave.site_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

ALTER TABLE podwave.steps ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME podwave.steps_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE podwave.turn (
);

ALTER TABLE podwave.verdicts ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME podwave.verdicts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

ALTER TABLE podwave.visits ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME podwave.visits_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE podwave.watches (
    since bigint NOT NULL,
    until bigint NOT NULL,
    noted_at bigint NOT NULL,
    source text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE podwave.workload (
    id bigint NOT NULL,
    content text NOT NULL COLLATE pg_catalog."C",
    CONSTRAINT workload_id_check CHECK ((id = 1))
);

ALTER TABLE podwave.workload ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME podwave.workload_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

INSERT INTO podwave.baselines VALUES ('p001', 'compute.driver', 1);
INSERT INTO podwave.baselines VALUES ('p001', 'compute.hmc', 1);
INSERT INTO podwave.baselines VALUES ('p001', 'compute.motherboard', 1);

INSERT INTO podwave.component_entries VALUES ('hgx-h100', 'compute.driver', 'driver');
INSERT INTO podwave.component_entries VALUES ('hgx-h100', 'compute.hmc', 'HGX_FW_BMC_0');
INSERT INTO podwave.component_entries VALUES ('hgx-h100', 'compute.hmc', 'HGX_FW_FPGA_0');
INSERT INTO podwave.component_entries VALUES ('hgx-h100', 'compute.hmc', 'HGX_FW_GPU_SXM_*');
INSERT INTO podwave.component_entries VALUES ('hgx-h100', 'compute.hmc', 'HGX_FW_NVSwitch_*');
INSERT INTO podwave.component_entries VALUES ('hgx-h100', 'compute.motherboard', 'HostBIOS_0');
INSERT INTO podwave.component_entries VALUES ('hgx-h100', 'compute.motherboard', 'HostBMC_0');
INSERT INTO podwave.component_entries VALUES ('hgx-h100', 'compute.packages', 'package/*');

INSERT INTO podwave.controller_starts VALUES (1798731296690);
INSERT INTO podwave.controller_starts VALUES (1798734642441);

INSERT INTO podwave.devices VALUES ('p001-c01', 'p001', 'compute', 8, 1);
INSERT INTO podwave.devices VALUES ('p002-c01', 'p002', 'compute', 8, 1);
INSERT INTO podwave.devices VALUES ('p003-c01', 'p003', 'compute', 8, 1);

INSERT INTO podwave.events VALUES (1, 1798731222745, 'seen', NULL, 'p001', 'p001-c01', '', '', 'first read, with serial 1413831305104', '', '', '', 'found', '', 'd6796d0d74b0093f078342b0beac1ad64f16f53a5eccfe4f462bb5f5218f45c5');
INSERT INTO podwave.events VALUES (2, 1798731299090, 'request', 1, '', '', 'apply', '', 'rollout new starts: 1 pod, plan ee3bc1622f203e9b by operator', 'operator', 'the first server', 'CHG-1', 'granted', '', '12fd9e30a205cd89a510197a3d64d759a4049c86a90a24f75fce65e6ddc44a94');
INSERT INTO podwave.events VALUES (3, 1798731299090, 'wave', 1, '', '', '', '', 'wave 1 of 1, canary, opens', '', '', '', '', '', 'f059d29f45606c4266b1d43b76ec50bfdb35520416d89de5987e91578e618e74');
INSERT INTO podwave.events VALUES (4, 1798731299090, 'pod', 1, 'p001', '', '', '', 'staging', '', '', '', 'staging', '', 'f2e5902e6f1e869a894fdc5c27cedbde9cb2af03c7cd771c0b11b48c656a65b6');
INSERT INTO podwave.events VALUES (5, 1798731316619, 'verdict', 1, 'p001', 'p001-c01', 'compute.before', '', 'pass: 8 GPUs healthy, 0 tests passed', '', '', '', 'pass', '', 'e1f107c4b1d88f3e0fbc1c5ebdc39f1c9c62472183bda72074a90268a5b5913b');
INSERT INTO podwave.events VALUES (6, 1798731325584, 'verdict', 1, 'p001', '', 'pod.before', '', 'pass: no alarm among 6 sensors of 1 device', '', '', '', 'pass', '', '3df76064ee0a9d28694dcd6b2fdbe6d1f6c4918f0601320278637c39adf92947');
INSERT INTO podwave.events VALUES (7, 1798731326543, 'step', 1, 'p001', 'p001-c01', 'compute.check', 'compute.motherboard', 'done', '', '', '', 'done', '', 'd8df2de0d330985333fa1b36eb6060d870cb911108f82f61ebf1b46d07d8f851');
INSERT INTO podwave.events VALUES (8, 1798731326543, 'step', 1, 'p001', 'p001-c01', 'compute.check', 'compute.hmc', 'done', '', '', '', 'done', '', '780d11cd2f8335c34487d237ac0348ee13340c38bbddd4e62ae36d798d8c011b');
INSERT INTO podwave.events VALUES (9, 1798731326543, 'pod', 1, 'p001', '', '', '', 'staged', '', '', '', 'staged', '', 'aecfd7cfd1c45ba0d90b06c50da4c6ff32d50dbbd8f90d14afa054b343495092');
INSERT INTO podwave.events VALUES (10, 1798731326543, 'pod', 1, 'p001', '', '', '', 'draining', '', '', '', 'draining', '', 'ccc92c2560a8a692f8f093dc252c5f6f096f776f9136e1f4c8aa12c2af3c255b');
INSERT INTO podwave.events VALUES (11, 1798731327917, 'intent', 1, 'p001', '', 'pod.drain', '', 'drain p001-c01; command scontrol update ''NodeName=p001-c01'' ''State=DRAIN'' ''Reason=podwave: updating p001''', '', '', '', '', '', '65abe7685f61284eeb2db1861a407e47169ab01a9a6bc414b4b1742d18ea1901');
INSERT INTO podwave.events VALUES (12, 1798731330383, 'step', 1, 'p001', '', 'pod.drain', '', 'done', '', '', '', 'done', '', '69c441a6c829e163fd67a181fb64fe858053da964f38211bc039a62f3ce9b33f');
INSERT INTO podwave.events VALUES (13, 1798731332784, 'step', 1, 'p001', '', 'pod.empty', '', 'done', '', '', '', 'done', '', '2bd39633b3e22fec6ffa38a033c9a210e17f9c9174a870d0b3d5db8ec633465c');
INSERT INTO podwave.events VALUES (14, 1798731332784, 'pod', 1, 'p001', '', '', '', 'updating', '', '', '', 'updating', '', 'e96f3ab4564df00e01f3c9d841335564423e5053041380bdd772e2ce49c05532');
INSERT INTO podwave.events VALUES (15, 1798731342150, 'verdict', 1, 'p001', '', 'pod.ready', '', 'pass: no alarm among 6 sensors of 1 device', '', '', '', 'pass', '', 'c4df89207e0c2a1882eb1895d16fb8c38e6dd9f0daaca6f774680e3731e445d9');
INSERT INTO podwave.events VALUES (16, 1798731343172, 'intent', 1, 'p001', '', 'pod.baseline', '', 'run the pod-wide test on 1 tray; hosts p001-c01; job ee3bc1622f203e9b-1-9-1; leader p001-c01', '', '', '', '', '', '9705dfbe7601353c010c60108d2a17d6470a03ec0bbcdd218d852fcd63f84432');
INSERT INTO podwave.events VALUES (17, 1798731527462, 'verdict', 1, 'p001', '', 'pod.baseline', '', 'pass: 470.0 GB/s among 8 GPUs', '', '', '', 'pass', '', 'b229210bbbf5aa5e6de7b30fa88f64c3f291bd9eb9b7f94569710390f71e5fc6');
INSERT INTO podwave.events VALUES (18, 1798731533840, 'intent', 1, 'p001', 'p001-c01', 'compute.driver', 'compute.driver', 'install nvidia-driver-580-open=580.126.20-1ubuntu1, nvidia-dkms-580-open=580.126.20-1ubuntu1, libnvidia-nscq=580.126.20-1, nvidia-fabricmanager=580.126.20-1; held nvidia-driver-580-open nvidia-dkms-580-open libnvidia-nscq nvidia-fabricmanager; job ee3bc1622f203e9b-1-12-1', '', '', '', '', '', '81d8c589a95e482214771c507dac6be5633c8a5be038b1029137d030302d142f');
INSERT INTO podwave.events VALUES (19, 1798731542824, 'intent', 1, 'p001', 'p001-c01', 'compute.install', 'compute.motherboard', 'upload nvfw_DGX_241004.1.0.fwpkg; bmc_reset ; bmc_version 23.11.21; entries b14fc27fa8a6; entry_count 35; tasks ', '', '', '', '', '', '75b2a30ef7c3b40a54c439a37cb6d19da36883196b59133c6c3ca91ff5045aa5');
INSERT INTO podwave.events VALUES (20, 1798731548614, 'intent', 1, 'p001', 'p001-c01', 'compute.install', 'compute.motherboard', 'follow the update that the BMC has accepted; accepted 202; bmc_reset ; bmc_version 23.11.21; entries b14fc27fa8a6; entry_count 35; task /redfish/v1/TaskService/Tasks/1; tasks ', '', '', '', '', '', 'c39750aae70d01e3b1831c53edb9f476d857b1ac518aba56b52721a0b64faa7e');
INSERT INTO podwave.events VALUES (21, 1798731846640, 'step', 1, 'p001', 'p001-c01', 'compute.driver', 'compute.driver', 'done', '', '', '', 'done', '', 'ab333e9ef9c2db6727539f31c1d70ebd24a2d3de728be6ea28b605544fe6d9ed');
INSERT INTO podwave.events VALUES (22, 1798731966589, 'step', 1, 'p001', 'p001-c01', 'compute.install', 'compute.motherboard', 'done', '', '', '', 'done', '', '7e09a7d685721245be96862747948b024085f0c0e1123db62f34f9db949eb1b4');
INSERT INTO podwave.events VALUES (23, 1798731981141, 'intent', 1, 'p001', 'p001-c01', 'compute.install', 'compute.hmc', 'upload nvfw_HGX_DGXH100_241004.1.0.fwpkg; bmc_reset ; bmc_version 23.11.21; entries b14fc27fa8a6; entry_count 35; tasks 1@2026-12-31T15:39:08+00:00', '', '', '', '', '', '8b500fb5f0088c5d526886e38ada6261225b97d30698ad92047832222cfc028a');
INSERT INTO podwave.events VALUES (24, 1798731988372, 'intent', 1, 'p001', 'p001-c01', 'compute.install', 'compute.hmc', 'follow the update that the BMC has accepted; accepted 202; bmc_reset ; bmc_version 23.11.21; entries b14fc27fa8a6; entry_count 35; task /redfish/v1/TaskService/Tasks/2; tasks 1@2026-12-31T15:39:08+00:00', '', '', '', '', '', 'c61aac1bbc154735cac95ddad084e514d16002cf876c19155f3e671bc6edab86');
INSERT INTO podwave.events VALUES (25, 1798732601852, 'step', 1, 'p001', 'p001-c01', 'compute.install', 'compute.hmc', 'done', '', '', '', 'done', '', '85cd0c7644bd0ceaf6f692a52b1ab7862781cdd49b35586b929b365de72b411d');
INSERT INTO podwave.events VALUES (26, 1798732616769, 'intent', 1, 'p001', 'p001-c01', 'compute.shutdown', '', 'reset the host: GracefulShutdown; host_reset 2026-12-30T15:33:07+00:00; reset_type GracefulShutdown', '', '', '', '', '', 'cc4bd8d2dd065aa7b681b9eaae066aa7e7acb15e2ba6541025583fb07ccc4ac3');
INSERT INTO podwave.events VALUES (27, 1798732684858, 'step', 1, 'p001', 'p001-c01', 'compute.shutdown', '', 'done', '', '', '', 'done', '', '9640208d532f1bf0b0f03abbde5a5d00ae7249c04b0371bcd9d7e0b92ad23b8c');
INSERT INTO podwave.events VALUES (28, 1798732703791, 'intent', 1, 'p001', 'p001-c01', 'compute.bmc_restart', '', 'restart the BMC; bmc_version 23.11.21; boot ; entry_count 35', '', '', '', '', '', '428a6af407ed302b0beac7b260151f184712746e73700978b29744162764ba6a');
INSERT INTO podwave.events VALUES (29, 1798732973811, 'step', 1, 'p001', 'p001-c01', 'compute.bmc_restart', '', 'done', '', '', '', 'done', '', 'ef630b27bfb0f4422f8c613d2adffd8eb69f55f4e713c1a78084673c994e81aa');
INSERT INTO podwave.events VALUES (30, 1798732985563, 'intent', 1, 'p001', 'p001-c01', 'compute.boot', '', 'reset the host: On; host_reset 2026-12-30T15:33:07+00:00; reset_type On', '', '', '', '', '', 'e0d12e77acfa4c58ff4324e5223214fb963265aac1f79d0bd6bc2432d0242370');
INSERT INTO podwave.events VALUES (31, 1798733418476, 'step', 1, 'p001', 'p001-c01', 'compute.boot', '', 'done', '', '', '', 'done', '', '81675b568e8e95938d363164354187460ee1baec87e7627f81016f457d5a7af3');
INSERT INTO podwave.events VALUES (32, 1798733475080, 'step', 1, 'p001', 'p001-c01', 'compute.gpus', '', 'done', '', '', '', 'done', '', 'c0dc07e35b10f3d997c6215f8c0755d7a1e7a5cfd6788a5720584d6a15bb34f3');
INSERT INTO podwave.events VALUES (33, 1798733486802, 'seen', 1, 'p001', 'p001-c01', '', '', 'BIOS, HostBIOS_0 01.01.03 -> 01.05.03; BMC, HostBMC_0 23.11.21 -> 24.09.17; HGX_FW_BMC_0 HGX-22.10-1-rc57 -> HGX-22.10-1-rc67; HGX_FW_FPGA_0 2.37 -> 2.53; HGX_FW_GPU_SXM_[1-8] 96.00.89.00.01 -> 96.00.A5.00.01; HGX_FW_NVSwitch_[0-3] 96.10.4A.00.01 -> 96.10.57.00.01; driver 580.105.08 -> 580.126.20', '', '', '', 'rollout', '', '5d1e2178dcccf3ebdb524b8c76fadeacea03c6a7b211c33b6d29310c18860376');
INSERT INTO podwave.events VALUES (34, 1798733486802, 'verdict', 1, 'p001', 'p001-c01', 'compute.versions', '', 'pass: compute.motherboard runs 24.09.17, 01.05.03; compute.hmc runs HGX-22.10-1-rc67, 96.00.A5.00.01, 96.10.57.00.01, 2.53; compute.driver runs 580.126.20', '', '', '', 'pass', '', '04ccfbeaaa17df9519e788431c0e3ba6e6962e23e7cf91109cde639588045a4a');
INSERT INTO podwave.events VALUES (35, 1798733494306, 'verdict', 1, 'p001', 'p001-c01', 'compute.fabric_manager', '', 'pass: 2 checks passed', '', '', '', 'pass', '', '0c5103e0c8e0b617e2f50835fb24a32cb304a5d5029ab8e8620b0947ba94f66a');
INSERT INTO podwave.events VALUES (36, 1798733496985, 'intent', 1, 'p001', 'p001-c01', 'compute.health', '', 'run dcgmi diag -r 2; job ee3bc1622f203e9b-1-19-1', '', '', '', '', '', 'c532da44a2549f0fec45c8ae8d8f9540c06296b3e63fa4b0933c20e0e81c2a8e');
INSERT INTO podwave.events VALUES (37, 1798733620779, 'verdict', 1, 'p001', 'p001-c01', 'compute.health', '', 'pass: 8 GPUs healthy, 3 tests passed', '', '', '', 'pass', '', '206c65762010fa1d71988c291a9b72231fd7b8487132b14d64e87d084b0c5bf9');
INSERT INTO podwave.events VALUES (38, 1798733624682, 'verdict', 1, 'p001', 'p001-c01', 'compute.link_state', '', 'pass: 18 links on each of 8 GPUs at 26.562 GB/s; their counters are noted', '', '', '', 'pass', '', '9234352dcbb4d841e8f8565ed7534245d2a812c1b4a2d0cea7504e07b3e0d5f1');
INSERT INTO podwave.events VALUES (39, 1798733627791, 'intent', 1, 'p001', '', 'pod.bandwidth', '', 'run the pod-wide test on 1 tray; hosts p001-c01; job ee3bc1622f203e9b-1-21-1; leader p001-c01', '', '', '', '', '', '01d6f32f5e88e01b3394a41a3d34561400df5adfb0d831f1d3f4eaa1d50bf436');
INSERT INTO podwave.events VALUES (40, 1798733812741, 'verdict', 1, 'p001', '', 'pod.bandwidth', '', 'pass: 470.0 GB/s among 8 GPUs', '', '', '', 'pass', '', 'ac3b5c2cba8a32554a0e9414dc906cc8b64f620c0c3c3fe2740925358c0a2f17');
INSERT INTO podwave.events VALUES (41, 1798733817123, 'verdict', 1, 'p001', 'p001-c01', 'compute.links', '', 'pass: 18 links on each of 8 GPUs at 26.562 GB/s; no counter climbed', '', '', '', 'pass', '', '81cd24adc103e53f375f3933a515e4c85204317766b4ce3ab780c3db0e5f7ce8');
INSERT INTO podwave.events VALUES (42, 1798733830239, 'intent', 1, 'p001', 'p001-c01', 'compute.stress', '', 'run dcgmi diag -r targeted_power at 700 W; began 2026-12-31T16:17:09Z; job ee3bc1622f203e9b-1-23-1; power_limits 0=700 1=700 2=700 3=700 4=700 5=700 6=700 7=700; slowed 0=0 1=0 2=0 3=0 4=0 5=0 6=0 7=0', '', '', '', '', '', '4311496adbf6d7a40f666cc1577aeb65b3533d0bb81bd2588e4ece966d94e0eb');
INSERT INTO podwave.events VALUES (43, 1798734254137, 'verdict', 1, 'p001', 'p001-c01', 'compute.stress', '', 'pass: every GPU held 700 W or more and pulsed by about 35%, with no alarm; 525 W is the least', '', '', '', 'pass', '', 'f011146860aee6ef4245450e570b418275546158ad00b2c8d07b34584ab6eb65');
INSERT INTO podwave.events VALUES (44, 1798734263894, 'intent', 1, 'p001', '', 'pod.return', '', 'resume p001-c01; command scontrol update ''NodeName=p001-c01'' ''State=RESUME''', '', '', '', '', '', '78a9514354b7e40393b9767a5b24d7a2715f574ac186e03a8e5b798c1f4761b0');
INSERT INTO podwave.events VALUES (45, 1798734265934, 'step', 1, 'p001', '', 'pod.return', '', 'done', '', '', '', 'done', '', 'ea2e9480c6ce71a15fc62f0e901f887c28d79b3ccaa58c2d82f1376c1efff04f');
INSERT INTO podwave.events VALUES (46, 1798734265934, 'pod', 1, 'p001', '', '', '', 'updated in 48m 53s', '', '', '', 'updated', '', '2d3e1ad5eb34f6a7fd63fee0726f514ac8ce466135219feb03063ee5ffe51a92');
INSERT INTO podwave.events VALUES (47, 1798734265934, 'wave', 1, '', '', '', '', 'after wave canary, performance on hgx-h100: undecided (0.0% slower over 1 pod; too few to rule out any loss)', '', '', '', '', '', '91ba81b6c4bf8bc34b4786241272f4594ea91325a262ae3e086bb345453ce749');
INSERT INTO podwave.events VALUES (48, 1798734265934, 'wave', 1, '', '', '', '', 'after wave canary, interruptions on hgx-h100: undecided (no interruption has counted yet; no increase is ruled out; no untouched pod is left to compare with)', '', '', '', '', '', '37f80c6ea7434504e4e450d91e8533534f960f76d474a273dad6722674c91dbb');
INSERT INTO podwave.events VALUES (49, 1798734265934, 'rollout', 1, '', '', '', '', 'rollout new completed after 49m 27s, with 1 of 1 pod as planned', '', '', '', 'completed', '', '955aa97d8281c87d6d7e1f5dd5b853b198db45ae468cb71f7a27837f8c862ca2');
INSERT INTO podwave.events VALUES (50, 1798734314443, 'request', NULL, '', '', 'hold', '', 'p003: held; a pod that is half-way finishes, and none is taken', 'operator', 'a long job', '', 'granted', 'p003', '3c01d44bf5dff48d6bd77d01254e4e99c693896eef68ba15bccec9f113d2c5dd');
INSERT INTO podwave.events VALUES (51, 1798734355800, 'request', NULL, '', '', 'unhold', '', 'p003: no longer held', 'operator', '', '', 'granted', 'p003', '2934073849a15b768f39395305c6c6334c9c6a91e19d1a2460ae50346061a98f');
INSERT INTO podwave.events VALUES (52, 1798734410085, 'seen', NULL, 'p002', 'p002-c01', '', '', 'first read, with serial 1162135813607', '', '', '', 'found', '', 'c71585653f3b44d0db911e58548f36c032ec2284a63ee2a440ccdef59bd398f5');
INSERT INTO podwave.events VALUES (53, 1798734472345, 'seen', NULL, 'p003', 'p003-c01', '', '', 'first read, with serial 1677433459474', '', '', '', 'found', '', '745c137e666ea4a1d9e2f5408a67241078c1660c953be8c842f2f5b9e8f6619b');
INSERT INTO podwave.events VALUES (54, 1798734645829, 'request', 2, '', '', 'apply', '', 'rollout new-2 starts: 1 pod, plan 5a5d99ac578f229c by operator', 'operator', '', '', 'granted', '', '2aea166462e14aedd3cda6dc6dc8c842d0555afdee9ae9b28cc738371833b37f');
INSERT INTO podwave.events VALUES (55, 1798734645829, 'wave', 2, '', '', '', '', 'wave 1 of 1, canary, opens', '', '', '', '', '', '2035abb1a292208961f8b19a8f2702c42fd2a58f893aaf8f550facc0181bb2f7');
INSERT INTO podwave.events VALUES (56, 1798734645829, 'pod', 2, 'p002', '', '', '', 'staging', '', '', '', 'staging', '', '92baeb9695b04b38a44496173411032e98916bd0c4cb118a25f0c4c88061e382');
INSERT INTO podwave.events VALUES (57, 1798734683332, 'verdict', 2, 'p002', 'p002-c01', 'compute.before', '', 'pass: 8 GPUs healthy, 0 tests passed', '', '', '', 'pass', '', 'e21088fa3e35baa08c7088f8b91d03c051913984e5d8b3a7ffdc56ccf1d8f5b5');
INSERT INTO podwave.events VALUES (58, 1798734693417, 'verdict', 2, 'p002', '', 'pod.before', '', 'pass: no alarm among 6 sensors of 1 device', '', '', '', 'pass', '', '3f3a33eb335686b48dba9a120ad345ff3ffe6e73dda5dc35d02cddccd698c99a');
INSERT INTO podwave.events VALUES (59, 1798734700669, 'step', 2, 'p002', 'p002-c01', 'compute.check', 'compute.motherboard', 'done', '', '', '', 'done', '', '4527b3037029681955daeddb9af01e8bbbe99c6c737ee0e962c7a9feedebd249');
INSERT INTO podwave.events VALUES (60, 1798734700669, 'step', 2, 'p002', 'p002-c01', 'compute.check', 'compute.hmc', 'done', '', '', '', 'done', '', '8ac41643250997541336d3d94e6f7aacda8c81241047dacce392d129299eb064');
INSERT INTO podwave.events VALUES (61, 1798734700669, 'pod', 2, 'p002', '', '', '', 'staged', '', '', '', 'staged', '', '9d1cbc8456a64625c64c1451effe75889a82a2083c50f05d42c1f6f5c6d4d8f1');
INSERT INTO podwave.events VALUES (62, 1798734700669, 'pod', 2, 'p002', '', '', '', 'draining', '', '', '', 'draining', '', '45c150a218c2b4bc8257a2598caad8dfd06ec7ba5dc45adef3fe331e2107ea43');
INSERT INTO podwave.events VALUES (63, 1798734704255, 'intent', 2, 'p002', '', 'pod.drain', '', 'drain p002-c01; command scontrol update ''NodeName=p002-c01'' ''State=DRAIN'' ''Reason=podwave: updating p002''', '', '', '', '', '', 'd9abfd456b5f7158f17eb1e7d349f109a8063e89e94d1324218e0b7470b8cf3a');
INSERT INTO podwave.events VALUES (64, 1798734706445, 'step', 2, 'p002', '', 'pod.drain', '', 'done', '', '', '', 'done', '', 'e8cda8269235a258c3b8aa7453394154b67997d6bbe9fba9370ea3620afbdeec');

INSERT INTO podwave.fleet_files VALUES ('fleet.yaml', '3709b393b1deea5b8304827a4b02dfd9ba668043db00d01c8c22be9ad60dbb83');

INSERT INTO podwave.image_pieces VALUES ('89439dc80671071c2a576fa19bfce2f06cf6b7166b9bd6ffab3786e3ca153a24', 0, '\x28b52ffd6000bff501002403656d756c6174656420696d6167650a486f7374424d435f303d32332e31312e3231494f535f303d30312e30312e30330a0a0002008b7f38bd62d87c02');
INSERT INTO podwave.image_pieces VALUES ('89439dc80671071c2a576fa19bfce2f06cf6b7166b9bd6ffab3786e3ca153a24', 1, '\x');
INSERT INTO podwave.image_pieces VALUES ('c735229ae8850616e1fb8cbc7d470ca4fc54bae466302bd98d3377e3740b59ef', 0, '\x28b52ffd6000bf950300f405656d756c6174656420696d6167650a4847585f46575f424d435f303d4847582d32322e31302d312d726336374750555f53584d5f2a3d39362e30302e41352e30302e30314e5653776974636831302e3537465047415f303d322e35330a0a0005007a3f9cae80d44461ce506430104a0f');
INSERT INTO podwave.image_pieces VALUES ('c735229ae8850616e1fb8cbc7d470ca4fc54bae466302bd98d3377e3740b59ef', 1, '\x');
INSERT INTO podwave.image_pieces VALUES ('dee7e61ff6b20ab9bfb5bc7afa15941246f27528f5cea5f6c826cfc8ca108aab', 0, '\x28b52ffd6000bff501002403656d756c6174656420696d6167650a486f7374424d435f303d32342e30392e3137494f535f303d30312e30352e30330a0a0002008b7f38bd62d87c02');
INSERT INTO podwave.image_pieces VALUES ('dee7e61ff6b20ab9bfb5bc7afa15941246f27528f5cea5f6c826cfc8ca108aab', 1, '\x');
INSERT INTO podwave.image_pieces VALUES ('f156111c8f48fd7f5dc451e11ec86819cf0737a4511eca34257e14950d2633fd', 0, '\x28b52ffd6000bf950300f405656d756c6174656420696d6167650a4847585f46575f424d435f303d4847582d32322e31302d312d726335374750555f53584d5f2a3d39362e30302e38392e30302e30314e5653776974636831302e3441465047415f303d322e33370a0a0005007a3f9cae80d44461ce506430104a0f');
INSERT INTO podwave.image_pieces VALUES ('f156111c8f48fd7f5dc451e11ec86819cf0737a4511eca34257e14950d2633fd', 1, '\x');

INSERT INTO podwave.inventories VALUES (1, '{"BIOS":"01.01.03","BMC":"23.11.21","CPLDMB_0":"0.2.1.8","HGX_FW_BMC_0":"HGX-22.10-1-rc57","HGX_FW_ERoT_BMC_0":"00.02.0150.0000_n00","HGX_FW_ERoT_FPGA_0":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_1":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_2":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_3":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_4":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_5":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_6":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_7":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_8":"00.02.0150.0000_n00","HGX_FW_FPGA_0":"2.37","HGX_FW_GPU_SXM_1":"96.00.89.00.01","HGX_FW_GPU_SXM_2":"96.00.89.00.01","HGX_FW_GPU_SXM_3":"96.00.89.00.01","HGX_FW_GPU_SXM_4":"96.00.89.00.01","HGX_FW_GPU_SXM_5":"96.00.89.00.01","HGX_FW_GPU_SXM_6":"96.00.89.00.01","HGX_FW_GPU_SXM_7":"96.00.89.00.01","HGX_FW_GPU_SXM_8":"96.00.89.00.01","HGX_FW_NVSwitch_0":"96.10.4A.00.01","HGX_FW_NVSwitch_1":"96.10.4A.00.01","HGX_FW_NVSwitch_2":"96.10.4A.00.01","HGX_FW_NVSwitch_3":"96.10.4A.00.01","HostBIOS_0":"01.01.03","HostBMC_0":"23.11.21","PSU_0":"0204.0201.0202","PSU_1":"0204.0201.0202","PSU_2":"0204.0201.0202","PSU_3":"0204.0201.0202","PSU_4":"0204.0201.0202","PSU_5":"0204.0201.0202","driver":"580.105.08","kernel":"6.8.0-85-generic"}', '{"activation":"reset","manufacturer":"NVIDIA","model":"DGXH100","os":"ubuntu-24.04","push":"multipart"}', '{}', '{}', '[]', '{}');
INSERT INTO podwave.inventories VALUES (2, '{"BIOS":"01.05.03","BMC":"24.09.17","CPLDMB_0":"0.2.1.8","HGX_FW_BMC_0":"HGX-22.10-1-rc67","HGX_FW_ERoT_BMC_0":"00.02.0150.0000_n00","HGX_FW_ERoT_FPGA_0":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_1":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_2":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_3":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_4":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_5":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_6":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_7":"00.02.0150.0000_n00","HGX_FW_ERoT_GPU_SXM_8":"00.02.0150.0000_n00","HGX_FW_FPGA_0":"2.53","HGX_FW_GPU_SXM_1":"96.00.A5.00.01","HGX_FW_GPU_SXM_2":"96.00.A5.00.01","HGX_FW_GPU_SXM_3":"96.00.A5.00.01","HGX_FW_GPU_SXM_4":"96.00.A5.00.01","HGX_FW_GPU_SXM_5":"96.00.A5.00.01","HGX_FW_GPU_SXM_6":"96.00.A5.00.01","HGX_FW_GPU_SXM_7":"96.00.A5.00.01","HGX_FW_GPU_SXM_8":"96.00.A5.00.01","HGX_FW_NVSwitch_0":"96.10.57.00.01","HGX_FW_NVSwitch_1":"96.10.57.00.01","HGX_FW_NVSwitch_2":"96.10.57.00.01","HGX_FW_NVSwitch_3":"96.10.57.00.01","HostBIOS_0":"01.05.03","HostBMC_0":"24.09.17","PSU_0":"0204.0201.0202","PSU_1":"0204.0201.0202","PSU_2":"0204.0201.0202","PSU_3":"0204.0201.0202","PSU_4":"0204.0201.0202","PSU_5":"0204.0201.0202","driver":"580.126.20","kernel":"6.8.0-85-generic"}', '{"activation":"reset","manufacturer":"NVIDIA","model":"DGXH100","os":"ubuntu-24.04","push":"multipart"}', '{}', '{}', '[]', '{}');

INSERT INTO podwave.labels VALUES ('p001', 'building', 'b1');
INSERT INTO podwave.labels VALUES ('p001', 'cooling', 'cdu1');
INSERT INTO podwave.labels VALUES ('p001', 'power', 'msb1');
INSERT INTO podwave.labels VALUES ('p002', 'building', 'b1');
INSERT INTO podwave.labels VALUES ('p002', 'cooling', 'cdu1');
INSERT INTO podwave.labels VALUES ('p002', 'power', 'msb1');
INSERT INTO podwave.labels VALUES ('p003', 'building', 'b1');
INSERT INTO podwave.labels VALUES ('p003', 'cooling', 'cdu1');
INSERT INTO podwave.labels VALUES ('p003', 'power', 'msb1');

INSERT INTO podwave.planned_changes VALUES (1, 0, 'compute.motherboard');
INSERT INTO podwave.planned_changes VALUES (1, 1, 'compute.hmc');
INSERT INTO podwave.planned_changes VALUES (1, 2, 'compute.driver');
INSERT INTO podwave.planned_changes VALUES (2, 0, 'compute.motherboard');
INSERT INTO podwave.planned_changes VALUES (2, 1, 'compute.hmc');
INSERT INTO podwave.planned_changes VALUES (2, 2, 'compute.driver');

INSERT INTO podwave.planned_pods VALUES (1, 0, 'p001', 'hgx-h100', 8, '');
INSERT INTO podwave.planned_pods VALUES (2, 0, 'p002', 'hgx-h100', 8, '');

INSERT INTO podwave.planned_versions VALUES (1, 0, 0, 'HostBMC_0', '24.09.17', 1);
INSERT INTO podwave.planned_versions VALUES (1, 0, 0, 'HostBIOS_0', '01.05.03', 2);
INSERT INTO podwave.planned_versions VALUES (1, 0, 1, 'HostBMC_0', '23.11.21', 3);
INSERT INTO podwave.planned_versions VALUES (1, 0, 1, 'HostBIOS_0', '01.01.03', 4);
INSERT INTO podwave.planned_versions VALUES (1, 1, 0, 'HGX_FW_BMC_0', 'HGX-22.10-1-rc67', 5);
INSERT INTO podwave.planned_versions VALUES (1, 1, 0, 'HGX_FW_GPU_SXM_*', '96.00.A5.00.01', 6);
INSERT INTO podwave.planned_versions VALUES (1, 1, 0, 'HGX_FW_NVSwitch_*', '96.10.57.00.01', 7);
INSERT INTO podwave.planned_versions VALUES (1, 1, 0, 'HGX_FW_FPGA_0', '2.53', 8);
INSERT INTO podwave.planned_versions VALUES (1, 1, 1, 'HGX_FW_BMC_0', 'HGX-22.10-1-rc57', 9);
INSERT INTO podwave.planned_versions VALUES (1, 1, 1, 'HGX_FW_GPU_SXM_*', '96.00.89.00.01', 10);
INSERT INTO podwave.planned_versions VALUES (1, 1, 1, 'HGX_FW_NVSwitch_*', '96.10.4A.00.01', 11);
INSERT INTO podwave.planned_versions VALUES (1, 1, 1, 'HGX_FW_FPGA_0', '2.37', 12);
INSERT INTO podwave.planned_versions VALUES (1, 2, 0, 'driver', '580.126.20', 13);
INSERT INTO podwave.planned_versions VALUES (1, 2, 1, 'driver', '580.105.08', 14);
INSERT INTO podwave.planned_versions VALUES (2, 0, 0, 'HostBMC_0', '24.09.17', 15);
INSERT INTO podwave.planned_versions VALUES (2, 0, 0, 'HostBIOS_0', '01.05.03', 16);
INSERT INTO podwave.planned_versions VALUES (2, 0, 1, 'HostBMC_0', '23.11.21', 17);
INSERT INTO podwave.planned_versions VALUES (2, 0, 1, 'HostBIOS_0', '01.01.03', 18);
INSERT INTO podwave.planned_versions VALUES (2, 1, 0, 'HGX_FW_BMC_0', 'HGX-22.10-1-rc67', 19);
INSERT INTO podwave.planned_versions VALUES (2, 1, 0, 'HGX_FW_GPU_SXM_*', '96.00.A5.00.01', 20);
INSERT INTO podwave.planned_versions VALUES (2, 1, 0, 'HGX_FW_NVSwitch_*', '96.10.57.00.01', 21);
INSERT INTO podwave.planned_versions VALUES (2, 1, 0, 'HGX_FW_FPGA_0', '2.53', 22);
INSERT INTO podwave.planned_versions VALUES (2, 1, 1, 'HGX_FW_BMC_0', 'HGX-22.10-1-rc57', 23);
INSERT INTO podwave.planned_versions VALUES (2, 1, 1, 'HGX_FW_GPU_SXM_*', '96.00.89.00.01', 24);
INSERT INTO podwave.planned_versions VALUES (2, 1, 1, 'HGX_FW_NVSwitch_*', '96.10.4A.00.01', 25);
INSERT INTO podwave.planned_versions VALUES (2, 1, 1, 'HGX_FW_FPGA_0', '2.37', 26);
INSERT INTO podwave.planned_versions VALUES (2, 2, 0, 'driver', '580.126.20', 27);
INSERT INTO podwave.planned_versions VALUES (2, 2, 1, 'driver', '580.105.08', 28);

INSERT INTO podwave.planned_waves VALUES (1, 0, 'canary');
INSERT INTO podwave.planned_waves VALUES (2, 0, 'canary');

INSERT INTO podwave.plans VALUES (1, 'new', 'ee3bc1622f203e9b', 'new', 'update', 'operator', 'operator', '{"format":1,"site":"lab","release":"new","author":"operator","created":"2026-12-31T15:33:46Z","seed":"0","waves":[{"name":"canary","bake_ms":0}],"forecast":{"duration_ms":2743105,"pod_time_p50_ms":2731258,"pod_time_p90_ms":2731258,"gpu_time_out_ms":21850070,"wave_starts_ms":[0]},"targets":[],"previous":[],"changes":[],"pods":[{"name":"p001","platform":"hgx-h100","wave":0,"gpus":8,"devices":[],"left_behind":[],"keeps_wave":false,"partial":false,"targets":[],"baseline":[]}],"current":[],"left_out":[],"split_jobs":[],"purpose":"update","all_or_nothing":false,"rules":[],"release_files":[],"policy":"# Bolder than the defaults, so that a lab rollout is short.\nformat: 1\nwaves:\n  - {name: canary, pods: 1, per: platform, bake: 10m}\n  - {name: half, up_to: 50%, bake: 10m}\n  - {name: rest, up_to: 100%}\nlimits: {out_of_service: 50%, failed_pods: 2%}\npod: {min_healthy_gpus: 88%}\ngates:\n  stress: {sustained: 5m, pulse: 2m}\n","profiles":{}}', '{"format":1,"site":"lab","release":"new","author":"operator","created":"2026-12-31T15:33:46Z","seed":"3859200264","waves":[{"name":"canary","bake_ms":0}],"forecast":{"duration_ms":2743105,"pod_time_p50_ms":2731258,"pod_time_p90_ms":2731258,"gpu_time_out_ms":21850070,"wave_starts_ms":[0]},"targets":[{"release":"new","platform":"hgx-h100","component":"compute.motherboard","expect":[{"entry":"HostBMC_0","versions":["24.09.17"],"may_be_absent":false},{"entry":"HostBIOS_0","versions":["01.05.03"],"may_be_absent":false}],"packages":[],"downgrade":false,"external":false,"included_from":"","image":"image-cache/sha256/dee7e61ff6b20ab9bfb5bc7afa15941246f27528f5cea5f6c826cfc8ca108aab/nvfw_DGX_241004.1.0.fwpkg","sha256":"dee7e61ff6b20ab9bfb5bc7afa15941246f27528f5cea5f6c826cfc8ca108aab","origin":"/srv/site/releases/images/nvfw_DGX_241004.1.0.fwpkg"},{"release":"new","platform":"hgx-h100","component":"compute.hmc","expect":[{"entry":"HGX_FW_BMC_0","versions":["HGX-22.10-1-rc67"],"may_be_absent":false},{"entry":"HGX_FW_GPU_SXM_*","versions":["96.00.A5.00.01"],"may_be_absent":false},{"entry":"HGX_FW_NVSwitch_*","versions":["96.10.57.00.01"],"may_be_absent":false},{"entry":"HGX_FW_FPGA_0","versions":["2.53"],"may_be_absent":false}],"packages":[],"downgrade":false,"external":false,"included_from":"","image":"image-cache/sha256/c735229ae8850616e1fb8cbc7d470ca4fc54bae466302bd98d3377e3740b59ef/nvfw_HGX_DGXH100_241004.1.0.fwpkg","sha256":"c735229ae8850616e1fb8cbc7d470ca4fc54bae466302bd98d3377e3740b59ef","origin":"/srv/site/releases/images/nvfw_HGX_DGXH100_241004.1.0.fwpkg"},{"release":"new","platform":"hgx-h100","component":"compute.driver","expect":[{"entry":"driver","versions":["580.126.20"],"may_be_absent":false}],"packages":["nvidia-driver-580-open=580.126.20-1ubuntu1","nvidia-dkms-580-open=580.126.20-1ubuntu1","libnvidia-nscq=580.126.20-1","nvidia-fabricmanager=580.126.20-1"],"downgrade":false,"external":false,"included_from":""}],"previous":[{"release":"old","platform":"hgx-h100","component":"compute.motherboard","expect":[{"entry":"HostBMC_0","versions":["23.11.21"],"may_be_absent":false},{"entry":"HostBIOS_0","versions":["01.01.03"],"may_be_absent":false}],"packages":[],"downgrade":true,"external":false,"included_from":"","image":"image-cache/sha256/89439dc80671071c2a576fa19bfce2f06cf6b7166b9bd6ffab3786e3ca153a24/nvfw_DGX_231215.1.0.fwpkg","sha256":"89439dc80671071c2a576fa19bfce2f06cf6b7166b9bd6ffab3786e3ca153a24","origin":"/srv/site/releases/images/nvfw_DGX_231215.1.0.fwpkg"},{"release":"old","platform":"hgx-h100","component":"compute.hmc","expect":[{"entry":"HGX_FW_BMC_0","versions":["HGX-22.10-1-rc57"],"may_be_absent":false},{"entry":"HGX_FW_GPU_SXM_*","versions":["96.00.89.00.01"],"may_be_absent":false},{"entry":"HGX_FW_NVSwitch_*","versions":["96.10.4A.00.01"],"may_be_absent":false},{"entry":"HGX_FW_FPGA_0","versions":["2.37"],"may_be_absent":false}],"packages":[],"downgrade":true,"external":false,"included_from":"","image":"image-cache/sha256/f156111c8f48fd7f5dc451e11ec86819cf0737a4511eca34257e14950d2633fd/nvfw_HGX_DGXH100_231215.1.0.fwpkg","sha256":"f156111c8f48fd7f5dc451e11ec86819cf0737a4511eca34257e14950d2633fd","origin":"/srv/site/releases/images/nvfw_HGX_DGXH100_231215.1.0.fwpkg"},{"release":"old","platform":"hgx-h100","component":"compute.driver","expect":[{"entry":"driver","versions":["580.105.08"],"may_be_absent":false}],"packages":["nvidia-driver-580-open=580.105.08-1ubuntu1","nvidia-dkms-580-open=580.105.08-1ubuntu1","libnvidia-nscq=580.105.08-1","nvidia-fabricmanager=580.105.08-1"],"downgrade":false,"external":false,"included_from":""}],"changes":[{"target":0,"found":["23.11.21","01.01.03"],"way_back":0,"stone":null,"leg":0,"keeps_up_with_firmware":false,"dead_end":""},{"target":1,"found":["HGX-22.10-1-rc57","96.00.89.00.01","96.10.4A.00.01","2.37"],"way_back":1,"stone":null,"leg":0,"keeps_up_with_firmware":false,"dead_end":""},{"target":2,"found":["580.105.08"],"way_back":2,"stone":null,"leg":0,"keeps_up_with_firmware":false,"dead_end":""}],"pods":[{"name":"p001","platform":"hgx-h100","wave":0,"gpus":8,"devices":[{"name":"p001-c01","serial":"1413831305104","changes":[0,1,2]}],"left_behind":[],"keeps_wave":false,"partial":false,"targets":[],"baseline":[]}],"current":[],"left_out":[],"split_jobs":[],"purpose":"update","all_or_nothing":false,"rules":[],"release_files":[{"path":"/srv/site/releases/new.yaml","sha256":"8f91788efc9b999381baa6c7e7f63825173f0e312be7488f58b40d8c28f0c88e"},{"path":"/srv/site/releases/old.yaml","sha256":"6cca10ffcba537fafd1513000067a2717547a2fafc3a8e2fec7499fdb5e94fb1"}],"policy":"# Bolder than the defaults, so that a lab rollout is short.\nformat: 1\nwaves:\n  - {name: canary, pods: 1, per: platform, bake: 10m}\n  - {name: half, up_to: 50%, bake: 10m}\n  - {name: rest, up_to: 100%}\nlimits: {out_of_service: 50%, failed_pods: 2%}\npod: {min_healthy_gpus: 88%}\ngates:\n  stress: {sustained: 5m, pulse: 2m}\n","profiles":{"hgx-h100":"{\"format\":\"1\",\"name\":\"hgx-h100\",\"rehearsed_as\":\"hgx-h100\",\"description\":\"NVIDIA DGX H100: one server of 8 GPUs on an HGX baseboard, with an AMI BMC\",\"evidence\":\"Inventory, resets and nvidia-smi: captures of real machines. The push: the source of NVIDIA''s updater. What activates each part: an operator''s report. Times and the least bandwidth: our own model. No update has run on a real server.\",\"roles\":{\"compute\":{\"count\":\"1\",\"gpus\":{\"count\":\"8\",\"watts\":\"700\",\"links\":\"18\",\"link_speed\":\"26.562GB/s\",\"least_bandwidth\":\"300GB/s\"},\"probes\":[\"redfish.inventory\",\"host.inventory\",\"nvidia.domain\"],\"with\":{\"login\":\"session\"},\"components\":{\"motherboard\":{\"inventory\":\"HostBMC_0\",\"disrupts\":\"tray\",\"with\":{\"part\":\"bmc\",\"targets\":\"none\"}},\"hmc\":{\"inventory\":\"HGX_FW_BMC_0\",\"disrupts\":\"tray\",\"with\":{\"part\":\"baseboard\",\"targets\":\"/redfish/v1/UpdateService/FirmwareInventory/HGX_0\"}},\"driver\":{\"inventory\":\"driver\",\"source\":\"packages\",\"in_band\":\"true\",\"disrupts\":\"tray\",\"with\":{\"services\":\"nvidia-dcgm-exporter nvidia-dcgm nvidia-fabricmanager nvidia-persistenced\",\"dkms\":\"nvidia\",\"family\":\"nvidia-* libnvidia-* cuda-drivers* kmod-nvidia-* xserver-xorg-video-nvidia-*\",\"matched\":\"nvidia-fabric*manager* libnvidia-nscq* libnvidia-compute* nvidia-driver-cuda-libs\",\"stream\":\"nvidia-driver:{branch}-open\"}},\"packages\":{\"inventory\":\"package/*\",\"source\":\"packages\",\"in_band\":\"true\",\"disrupts\":\"tray\",\"with\":{\"family\":\"linux-image-* linux-headers-* linux-modules-* kernel kernel-* datacenter-gpu-manager* nvidia-container-* libnvidia-container* libnccl* mft\"}}}}},\"steps\":{\"compute\":{\"before\":{\"op\":\"nvidia.gpu_state\",\"gate\":\"before\",\"live\":\"true\",\"takes\":\"2s\"},\"check\":{\"op\":\"nvidia.check_package\",\"each\":[\"motherboard\",\"hmc\"],\"after\":[\"pod.before\"],\"live\":\"true\"},\"install\":{\"op\":\"redfish.update\",\"each\":[\"motherboard\",\"hmc\"],\"serial\":\"true\",\"after\":[\"check\",\"pod.baseline\"],\"takes\":[\"7m\",\"11m\"],\"deadline\":\"45m\",\"upload\":\"16Mbit/s\",\"upload_takes\":\"1m\"},\"packages\":{\"op\":\"packages.install\",\"each\":[\"packages\"],\"after\":[\"pod.baseline\"],\"takes\":\"3m\",\"deadline\":\"30m\"},\"driver\":{\"op\":\"packages.install\",\"each\":[\"driver\"],\"after\":[\"packages\"],\"takes\":\"5m\",\"deadline\":\"30m\"},\"modules\":{\"op\":\"packages.modules\",\"each\":[\"packages\"],\"unless\":[\"driver\"],\"after\":[\"driver\"],\"takes\":\"2m\",\"deadline\":\"30m\"},\"shutdown\":{\"op\":\"redfish.shutdown\",\"when\":[\"install\",\"packages\",\"driver\"],\"after\":[\"install\",\"modules\"],\"takes\":\"1m\",\"deadline\":\"10m\"},\"bmc_restart\":{\"op\":\"redfish.restart_bmc\",\"changed\":[\"motherboard\"],\"after\":[\"shutdown\"],\"takes\":\"3m\",\"deadline\":\"15m\"},\"boot\":{\"op\":\"redfish.power_on\",\"when\":[\"shutdown\"],\"after\":[\"bmc_restart\"],\"takes\":\"7m\",\"deadline\":\"20m\",\"retries\":\"1\",\"retry_from\":\"shutdown\"},\"gpus\":{\"op\":\"nvidia.await_gpus\",\"when\":[\"boot\"],\"after\":[\"boot\"],\"takes\":\"1m\",\"deadline\":\"15m\"},\"versions\":{\"op\":\"device.inventory\",\"gate\":\"versions\",\"after\":[\"gpus\"],\"takes\":\"2s\",\"retries\":\"1\",\"retry_from\":\"shutdown\"},\"fabric_manager\":{\"op\":\"nvidia.fabric_manager\",\"gate\":\"health\",\"after\":[\"versions\"],\"takes\":\"1s\"},\"health\":{\"op\":\"nvidia.health\",\"gate\":\"health\",\"after\":[\"fabric_manager\"],\"takes\":\"2m\",\"deadline\":\"15m\",\"with\":{\"dcgm\":\"2\"}},\"link_state\":{\"op\":\"nvidia.links\",\"gate\":\"links\",\"after\":[\"health\"],\"takes\":\"1s\"},\"links\":{\"op\":\"nvidia.links\",\"gate\":\"links\",\"after\":[\"pod.bandwidth\"],\"takes\":\"1s\"},\"stress\":{\"op\":\"nvidia.stress\",\"gate\":\"stress\",\"after\":[\"links\"],\"deadline\":\"10m\"}},\"pod\":{\"before\":{\"op\":\"redfish.hazards\",\"gate\":\"before\",\"live\":\"true\",\"ahead_only\":\"true\",\"takes\":\"3s\"},\"ready\":{\"op\":\"redfish.hazards\",\"gate\":\"before\",\"takes\":\"3s\"},\"baseline\":{\"op\":\"nvidia.bandwidth\",\"gate\":\"performance\",\"after\":[\"ready\"],\"takes\":\"3m\",\"deadline\":\"10m\",\"retries\":\"0\",\"with\":{\"launcher\":\"mpirun --allow-run-as-root --bind-to none -np {gpus}\",\"test\":\"all_reduce_perf -b 8G -e 8G -g 1 -n 2000\"}},\"bandwidth\":{\"op\":\"nvidia.bandwidth\",\"gate\":\"links\",\"after\":[\"compute.link_state\"],\"takes\":\"3m\",\"deadline\":\"15m\",\"with\":{\"launcher\":\"mpirun --allow-run-as-root --bind-to none -np {gpus}\",\"test\":\"all_reduce_perf -b 8G -e 8G -g 1 -n 2000\"}}}}}\n"},"id":"ee3bc1622f203e9b"}
');
INSERT INTO podwave.plans VALUES (2, 'new-2', '5a5d99ac578f229c', 'new', 'update', 'operator', 'operator', '{"format":1,"site":"lab","release":"new","author":"operator","created":"2026-12-31T16:26:56Z","seed":"0","waves":[{"name":"canary","bake_ms":0}],"forecast":{"duration_ms":2732862,"pod_time_p50_ms":2721043,"pod_time_p90_ms":2721043,"gpu_time_out_ms":21768350,"wave_starts_ms":[0]},"targets":[],"previous":[],"changes":[],"pods":[{"name":"p002","platform":"hgx-h100","wave":0,"gpus":8,"devices":[],"left_behind":[],"keeps_wave":false,"partial":false,"targets":[],"baseline":[]}],"current":[],"left_out":[],"split_jobs":[],"purpose":"update","all_or_nothing":false,"rules":[],"release_files":[],"policy":"# Bolder than the defaults, so that a lab rollout is short.\nformat: 1\nwaves:\n  - {name: canary, pods: 1, per: platform, bake: 10m}\n  - {name: half, up_to: 50%, bake: 10m}\n  - {name: rest, up_to: 100%}\nlimits: {out_of_service: 50%, failed_pods: 2%}\npod: {min_healthy_gpus: 88%}\ngates:\n  stress: {sustained: 5m, pulse: 2m}\n","profiles":{}}', '{"format":1,"site":"lab","release":"new","author":"operator","created":"2026-12-31T16:26:56Z","seed":"2866656503","waves":[{"name":"canary","bake_ms":0}],"forecast":{"duration_ms":2732862,"pod_time_p50_ms":2721043,"pod_time_p90_ms":2721043,"gpu_time_out_ms":21768350,"wave_starts_ms":[0]},"targets":[{"release":"new","platform":"hgx-h100","component":"compute.motherboard","expect":[{"entry":"HostBMC_0","versions":["24.09.17"],"may_be_absent":false},{"entry":"HostBIOS_0","versions":["01.05.03"],"may_be_absent":false}],"packages":[],"downgrade":false,"external":false,"included_from":"","image":"image-cache/sha256/dee7e61ff6b20ab9bfb5bc7afa15941246f27528f5cea5f6c826cfc8ca108aab/nvfw_DGX_241004.1.0.fwpkg","sha256":"dee7e61ff6b20ab9bfb5bc7afa15941246f27528f5cea5f6c826cfc8ca108aab","origin":"/srv/site/releases/images/nvfw_DGX_241004.1.0.fwpkg"},{"release":"new","platform":"hgx-h100","component":"compute.hmc","expect":[{"entry":"HGX_FW_BMC_0","versions":["HGX-22.10-1-rc67"],"may_be_absent":false},{"entry":"HGX_FW_GPU_SXM_*","versions":["96.00.A5.00.01"],"may_be_absent":false},{"entry":"HGX_FW_NVSwitch_*","versions":["96.10.57.00.01"],"may_be_absent":false},{"entry":"HGX_FW_FPGA_0","versions":["2.53"],"may_be_absent":false}],"packages":[],"downgrade":false,"external":false,"included_from":"","image":"image-cache/sha256/c735229ae8850616e1fb8cbc7d470ca4fc54bae466302bd98d3377e3740b59ef/nvfw_HGX_DGXH100_241004.1.0.fwpkg","sha256":"c735229ae8850616e1fb8cbc7d470ca4fc54bae466302bd98d3377e3740b59ef","origin":"/srv/site/releases/images/nvfw_HGX_DGXH100_241004.1.0.fwpkg"},{"release":"new","platform":"hgx-h100","component":"compute.driver","expect":[{"entry":"driver","versions":["580.126.20"],"may_be_absent":false}],"packages":["nvidia-driver-580-open=580.126.20-1ubuntu1","nvidia-dkms-580-open=580.126.20-1ubuntu1","libnvidia-nscq=580.126.20-1","nvidia-fabricmanager=580.126.20-1"],"downgrade":false,"external":false,"included_from":""}],"previous":[{"release":"old","platform":"hgx-h100","component":"compute.motherboard","expect":[{"entry":"HostBMC_0","versions":["23.11.21"],"may_be_absent":false},{"entry":"HostBIOS_0","versions":["01.01.03"],"may_be_absent":false}],"packages":[],"downgrade":true,"external":false,"included_from":"","image":"image-cache/sha256/89439dc80671071c2a576fa19bfce2f06cf6b7166b9bd6ffab3786e3ca153a24/nvfw_DGX_231215.1.0.fwpkg","sha256":"89439dc80671071c2a576fa19bfce2f06cf6b7166b9bd6ffab3786e3ca153a24","origin":"/srv/site/releases/images/nvfw_DGX_231215.1.0.fwpkg"},{"release":"old","platform":"hgx-h100","component":"compute.hmc","expect":[{"entry":"HGX_FW_BMC_0","versions":["HGX-22.10-1-rc57"],"may_be_absent":false},{"entry":"HGX_FW_GPU_SXM_*","versions":["96.00.89.00.01"],"may_be_absent":false},{"entry":"HGX_FW_NVSwitch_*","versions":["96.10.4A.00.01"],"may_be_absent":false},{"entry":"HGX_FW_FPGA_0","versions":["2.37"],"may_be_absent":false}],"packages":[],"downgrade":true,"external":false,"included_from":"","image":"image-cache/sha256/f156111c8f48fd7f5dc451e11ec86819cf0737a4511eca34257e14950d2633fd/nvfw_HGX_DGXH100_231215.1.0.fwpkg","sha256":"f156111c8f48fd7f5dc451e11ec86819cf0737a4511eca34257e14950d2633fd","origin":"/srv/site/releases/images/nvfw_HGX_DGXH100_231215.1.0.fwpkg"},{"release":"old","platform":"hgx-h100","component":"compute.driver","expect":[{"entry":"driver","versions":["580.105.08"],"may_be_absent":false}],"packages":["nvidia-driver-580-open=580.105.08-1ubuntu1","nvidia-dkms-580-open=580.105.08-1ubuntu1","libnvidia-nscq=580.105.08-1","nvidia-fabricmanager=580.105.08-1"],"downgrade":false,"external":false,"included_from":""}],"changes":[{"target":0,"found":["23.11.21","01.01.03"],"way_back":0,"stone":null,"leg":0,"keeps_up_with_firmware":false,"dead_end":""},{"target":1,"found":["HGX-22.10-1-rc57","96.00.89.00.01","96.10.4A.00.01","2.37"],"way_back":1,"stone":null,"leg":0,"keeps_up_with_firmware":false,"dead_end":""},{"target":2,"found":["580.105.08"],"way_back":2,"stone":null,"leg":0,"keeps_up_with_firmware":false,"dead_end":""}],"pods":[{"name":"p002","platform":"hgx-h100","wave":0,"gpus":8,"devices":[{"name":"p002-c01","serial":"1162135813607","changes":[0,1,2]}],"left_behind":[],"keeps_wave":false,"partial":false,"targets":[],"baseline":[]}],"current":[],"left_out":[],"split_jobs":[],"purpose":"update","all_or_nothing":false,"rules":[],"release_files":[{"path":"/srv/site/releases/new.yaml","sha256":"8f91788efc9b999381baa6c7e7f63825173f0e312be7488f58b40d8c28f0c88e"},{"path":"/srv/site/releases/old.yaml","sha256":"6cca10ffcba537fafd1513000067a2717547a2fafc3a8e2fec7499fdb5e94fb1"}],"policy":"# Bolder than the defaults, so that a lab rollout is short.\nformat: 1\nwaves:\n  - {name: canary, pods: 1, per: platform, bake: 10m}\n  - {name: half, up_to: 50%, bake: 10m}\n  - {name: rest, up_to: 100%}\nlimits: {out_of_service: 50%, failed_pods: 2%}\npod: {min_healthy_gpus: 88%}\ngates:\n  stress: {sustained: 5m, pulse: 2m}\n","profiles":{"hgx-h100":"{\"format\":\"1\",\"name\":\"hgx-h100\",\"rehearsed_as\":\"hgx-h100\",\"description\":\"NVIDIA DGX H100: one server of 8 GPUs on an HGX baseboard, with an AMI BMC\",\"evidence\":\"Inventory, resets and nvidia-smi: captures of real machines. The push: the source of NVIDIA''s updater. What activates each part: an operator''s report. Times and the least bandwidth: our own model. No update has run on a real server.\",\"roles\":{\"compute\":{\"count\":\"1\",\"gpus\":{\"count\":\"8\",\"watts\":\"700\",\"links\":\"18\",\"link_speed\":\"26.562GB/s\",\"least_bandwidth\":\"300GB/s\"},\"probes\":[\"redfish.inventory\",\"host.inventory\",\"nvidia.domain\"],\"with\":{\"login\":\"session\"},\"components\":{\"motherboard\":{\"inventory\":\"HostBMC_0\",\"disrupts\":\"tray\",\"with\":{\"part\":\"bmc\",\"targets\":\"none\"}},\"hmc\":{\"inventory\":\"HGX_FW_BMC_0\",\"disrupts\":\"tray\",\"with\":{\"part\":\"baseboard\",\"targets\":\"/redfish/v1/UpdateService/FirmwareInventory/HGX_0\"}},\"driver\":{\"inventory\":\"driver\",\"source\":\"packages\",\"in_band\":\"true\",\"disrupts\":\"tray\",\"with\":{\"services\":\"nvidia-dcgm-exporter nvidia-dcgm nvidia-fabricmanager nvidia-persistenced\",\"dkms\":\"nvidia\",\"family\":\"nvidia-* libnvidia-* cuda-drivers* kmod-nvidia-* xserver-xorg-video-nvidia-*\",\"matched\":\"nvidia-fabric*manager* libnvidia-nscq* libnvidia-compute* nvidia-driver-cuda-libs\",\"stream\":\"nvidia-driver:{branch}-open\"}},\"packages\":{\"inventory\":\"package/*\",\"source\":\"packages\",\"in_band\":\"true\",\"disrupts\":\"tray\",\"with\":{\"family\":\"linux-image-* linux-headers-* linux-modules-* kernel kernel-* datacenter-gpu-manager* nvidia-container-* libnvidia-container* libnccl* mft\"}}}}},\"steps\":{\"compute\":{\"before\":{\"op\":\"nvidia.gpu_state\",\"gate\":\"before\",\"live\":\"true\",\"takes\":\"2s\"},\"check\":{\"op\":\"nvidia.check_package\",\"each\":[\"motherboard\",\"hmc\"],\"after\":[\"pod.before\"],\"live\":\"true\"},\"install\":{\"op\":\"redfish.update\",\"each\":[\"motherboard\",\"hmc\"],\"serial\":\"true\",\"after\":[\"check\",\"pod.baseline\"],\"takes\":[\"7m\",\"11m\"],\"deadline\":\"45m\",\"upload\":\"16Mbit/s\",\"upload_takes\":\"1m\"},\"packages\":{\"op\":\"packages.install\",\"each\":[\"packages\"],\"after\":[\"pod.baseline\"],\"takes\":\"3m\",\"deadline\":\"30m\"},\"driver\":{\"op\":\"packages.install\",\"each\":[\"driver\"],\"after\":[\"packages\"],\"takes\":\"5m\",\"deadline\":\"30m\"},\"modules\":{\"op\":\"packages.modules\",\"each\":[\"packages\"],\"unless\":[\"driver\"],\"after\":[\"driver\"],\"takes\":\"2m\",\"deadline\":\"30m\"},\"shutdown\":{\"op\":\"redfish.shutdown\",\"when\":[\"install\",\"packages\",\"driver\"],\"after\":[\"install\",\"modules\"],\"takes\":\"1m\",\"deadline\":\"10m\"},\"bmc_restart\":{\"op\":\"redfish.restart_bmc\",\"changed\":[\"motherboard\"],\"after\":[\"shutdown\"],\"takes\":\"3m\",\"deadline\":\"15m\"},\"boot\":{\"op\":\"redfish.power_on\",\"when\":[\"shutdown\"],\"after\":[\"bmc_restart\"],\"takes\":\"7m\",\"deadline\":\"20m\",\"retries\":\"1\",\"retry_from\":\"shutdown\"},\"gpus\":{\"op\":\"nvidia.await_gpus\",\"when\":[\"boot\"],\"after\":[\"boot\"],\"takes\":\"1m\",\"deadline\":\"15m\"},\"versions\":{\"op\":\"device.inventory\",\"gate\":\"versions\",\"after\":[\"gpus\"],\"takes\":\"2s\",\"retries\":\"1\",\"retry_from\":\"shutdown\"},\"fabric_manager\":{\"op\":\"nvidia.fabric_manager\",\"gate\":\"health\",\"after\":[\"versions\"],\"takes\":\"1s\"},\"health\":{\"op\":\"nvidia.health\",\"gate\":\"health\",\"after\":[\"fabric_manager\"],\"takes\":\"2m\",\"deadline\":\"15m\",\"with\":{\"dcgm\":\"2\"}},\"link_state\":{\"op\":\"nvidia.links\",\"gate\":\"links\",\"after\":[\"health\"],\"takes\":\"1s\"},\"links\":{\"op\":\"nvidia.links\",\"gate\":\"links\",\"after\":[\"pod.bandwidth\"],\"takes\":\"1s\"},\"stress\":{\"op\":\"nvidia.stress\",\"gate\":\"stress\",\"after\":[\"links\"],\"deadline\":\"10m\"}},\"pod\":{\"before\":{\"op\":\"redfish.hazards\",\"gate\":\"before\",\"live\":\"true\",\"ahead_only\":\"true\",\"takes\":\"3s\"},\"ready\":{\"op\":\"redfish.hazards\",\"gate\":\"before\",\"takes\":\"3s\"},\"baseline\":{\"op\":\"nvidia.bandwidth\",\"gate\":\"performance\",\"after\":[\"ready\"],\"takes\":\"3m\",\"deadline\":\"10m\",\"retries\":\"0\",\"with\":{\"launcher\":\"mpirun --allow-run-as-root --bind-to none -np {gpus}\",\"test\":\"all_reduce_perf -b 8G -e 8G -g 1 -n 2000\"}},\"bandwidth\":{\"op\":\"nvidia.bandwidth\",\"gate\":\"links\",\"after\":[\"compute.link_state\"],\"takes\":\"3m\",\"deadline\":\"15m\",\"with\":{\"launcher\":\"mpirun --allow-run-as-root --bind-to none -np {gpus}\",\"test\":\"all_reduce_perf -b 8G -e 8G -g 1 -n 2000\"}}}}}\n"},"id":"5a5d99ac578f229c"}
');

INSERT INTO podwave.pods VALUES ('p001', 'hgx-h100', 8, 'active', 1798731203217, NULL);
INSERT INTO podwave.pods VALUES ('p002', 'hgx-h100', 8, 'active', 1798731203217, NULL);
INSERT INTO podwave.pods VALUES ('p003', 'hgx-h100', 8, 'active', 1798731203217, NULL);

INSERT INTO podwave.requests VALUES (1, 1, '{"verb":"start","urgent":false,"stepwise":false,"approvals_given":false}', 'operator', 'the first server', 'CHG-1', 1798731299090, 'rollout new starts: 1 pod, plan ee3bc1622f203e9b by operator', 0);
INSERT INTO podwave.requests VALUES (2, NULL, '{"verb":"hold","pods":["p003"]}', 'operator', 'a long job', '', 1798734314443, 'p003: held; a pod that is half-way finishes, and none is taken', 0);
INSERT INTO podwave.requests VALUES (3, NULL, '{"verb":"unhold","pods":["p003"]}', 'operator', '', '', 1798734355800, 'p003: no longer held', 0);
INSERT INTO podwave.requests VALUES (4, 2, '{"verb":"start","urgent":false,"stepwise":false,"approvals_given":false}', 'operator', '', '', 1798734645829, 'rollout new-2 starts: 1 pod, plan 5a5d99ac578f229c by operator', 0);

INSERT INTO podwave.rollout_pods VALUES (1, 0, 0, 'updated', 1798734265934, 1, 27453, 1798731326543, 1798731332784, 1798734265934, 1, 0, 0, '', 0, 2978800, 470, 470, NULL, 0, '', '', 0);
INSERT INTO podwave.rollout_pods VALUES (2, 0, 0, 'draining', 1798734700669, 0, 54840, 1798734700669, NULL, NULL, 0, 0, 0, '', 0, 2978800, NULL, NULL, NULL, 0, '', '', 0);

INSERT INTO podwave.rollouts VALUES (1, 'completed', 1798731299090, 1798734265934, 0, 1798731299090, NULL, NULL, '', 0, 0, 0, 0, '[]', NULL, '[{"gate":"performance","name":"","platform":"hgx-h100","kind":"undecided","fault":"","detail":"0.0% slower over 1 pod; too few to rule out any loss","figures":[["pods",1E0],["loss_percent",0E0]]},{"gate":"interruptions","name":"","platform":"hgx-h100","kind":"undecided","fault":"","detail":"no interruption has counted yet; no increase is ruled out; no untouched pod is left to compare with","figures":[["on_updated",0E0],["expected_on_updated",0E0],["on_untouched",0E0],["e_value",1E0],["highest_e_value",1E0,null,4E1]]}]', 0, NULL, '', 0);
INSERT INTO podwave.rollouts VALUES (2, 'running', 1798734645829, NULL, 0, 1798734645829, NULL, NULL, '', 0, 0, 0, 0, '[]', NULL, '[]', 0, NULL, '', 0);

INSERT INTO podwave.schema_version VALUES (1);

INSERT INTO podwave.sightings VALUES (1, 'p001-c01', '1413831305104', 1, 1798731222745, 1798731309076, '', 0, 'p001', 'found', NULL, NULL, '', '', NULL);
INSERT INTO podwave.sightings VALUES (2, 'p001-c01', '1413831305104', 2, 1798733486802, 1798733486802, '', 0, 'p001', 'rollout', 1, 1798731533840, ' 1:2:0 1:0:0 1:1:0', '', NULL);
INSERT INTO podwave.sightings VALUES (3, 'p002-c01', '1162135813607', 1, 1798734410085, 1798734671904, '', 0, 'p002', 'found', NULL, NULL, '', '', NULL);
INSERT INTO podwave.sightings VALUES (4, 'p003-c01', '1677433459474', 1, 1798734472345, 1798734472345, '', 0, 'p003', 'found', NULL, NULL, '', '', NULL);

INSERT INTO podwave.site VALUES (1, 'lab', 300, 1798731049000, '168761723bda3831103d93e3f32fcac866e5e1f8eeb5bb34945f5dd5f7990462', 0, NULL, NULL, NULL);

INSERT INTO podwave.steps VALUES (16777216, 'compute.survey', 'check', 'p001-c01', NULL, 0, '[]', 'done', 1, 0, 0, 1798731299090, 1798731309076, NULL, NULL, '', '', '{"entries HGX_FW_GPU_SXM_*":8E0,"entries HGX_FW_NVSwitch_*":4E0}');
INSERT INTO podwave.steps VALUES (16777217, 'compute.before', 'check', 'p001-c01', NULL, 2000, '[]', 'done', 1, 0, 0, 1798731309076, 1798731316619, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777218, 'pod.before', 'check', NULL, NULL, 3000, '[]', 'done', 1, 0, 0, 1798731309076, 1798731325584, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777219, 'compute.check', 'stage', 'p001-c01', 0, 0, '[2]', 'done', 1, 0, 0, 1798731325584, 1798731326543, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777220, 'compute.check', 'stage', 'p001-c01', 1, 0, '[2]', 'done', 1, 0, 0, 1798731325584, 1798731326543, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777221, 'pod.admitted', 'join', NULL, NULL, 0, '[1,3,4]', 'done', 0, 0, 0, NULL, 1798731326543, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777222, 'pod.drain', 'handover', NULL, NULL, 0, '[5]', 'done', 1, 0, 1, 1798731326543, 1798731330383, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777223, 'pod.empty', 'handover', NULL, NULL, 0, '[6]', 'done', 1, 0, 0, 1798731330383, 1798731332784, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777224, 'pod.ready', 'check', NULL, NULL, 3000, '[7]', 'done', 1, 0, 0, 1798731332784, 1798731342150, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777225, 'pod.baseline', 'check', NULL, NULL, 180000, '[8]', 'done', 1, 0, 1, 1798731342150, 1798731527462, NULL, NULL, '', '', '{"bandwidth":4.7E2,"gpus":8E0}');
INSERT INTO podwave.steps VALUES (16777226, 'compute.install', 'install', 'p001-c01', 0, 420000, '[7,9]', 'done', 1, 0, 1, 1798731527462, 1798731966589, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777227, 'compute.install', 'install', 'p001-c01', 1, 660000, '[10]', 'done', 1, 0, 1, 1798731966589, 1798732601852, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777228, 'compute.driver', 'install', 'p001-c01', 2, 300000, '[7,9]', 'done', 1, 0, 1, 1798731527462, 1798731846640, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777229, 'compute.shutdown', 'activate', 'p001-c01', NULL, 60000, '[10,11,12]', 'done', 1, 0, 1, 1798732601852, 1798732684858, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777230, 'compute.bmc_restart', 'activate', 'p001-c01', NULL, 180000, '[13]', 'done', 1, 0, 1, 1798732684858, 1798732973811, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777231, 'compute.boot', 'activate', 'p001-c01', NULL, 420000, '[14]', 'done', 1, 0, 1, 1798732973811, 1798733418476, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777232, 'compute.gpus', 'activate', 'p001-c01', NULL, 60000, '[15]', 'done', 1, 0, 0, 1798733418476, 1798733475080, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777233, 'compute.versions', 'check', 'p001-c01', NULL, 2000, '[16]', 'done', 1, 0, 0, 1798733475080, 1798733486802, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777234, 'compute.fabric_manager', 'check', 'p001-c01', NULL, 1000, '[17]', 'done', 1, 0, 0, 1798733486802, 1798733494306, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777235, 'compute.health', 'check', 'p001-c01', NULL, 120000, '[18]', 'done', 1, 0, 1, 1798733494306, 1798733620779, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777236, 'compute.link_state', 'check', 'p001-c01', NULL, 1000, '[19]', 'done', 1, 0, 0, 1798733620779, 1798733624682, NULL, NULL, '', '', '{"gpu0.link_counters_read":1E0,"gpu1.link_counters_read":1E0,"gpu2.link_counters_read":1E0,"gpu3.link_counters_read":1E0,"gpu4.link_counters_read":1E0,"gpu5.link_counters_read":1E0,"gpu6.link_counters_read":1E0,"gpu7.link_counters_read":1E0}');
INSERT INTO podwave.steps VALUES (16777237, 'pod.bandwidth', 'check', NULL, NULL, 180000, '[7,20]', 'done', 1, 0, 1, 1798733624682, 1798733812741, NULL, NULL, '', '', '{"bandwidth":4.7E2,"gpus":8E0}');
INSERT INTO podwave.steps VALUES (16777238, 'compute.links', 'check', 'p001-c01', NULL, 1000, '[7,21]', 'done', 1, 0, 0, 1798733812741, 1798733817123, NULL, NULL, '', '', '{"gpu0.link_counters_read":1E0,"gpu1.link_counters_read":1E0,"gpu2.link_counters_read":1E0,"gpu3.link_counters_read":1E0,"gpu4.link_counters_read":1E0,"gpu5.link_counters_read":1E0,"gpu6.link_counters_read":1E0,"gpu7.link_counters_read":1E0}');
INSERT INTO podwave.steps VALUES (16777239, 'compute.stress', 'check', 'p001-c01', NULL, 420000, '[22]', 'done', 1, 0, 1, 1798733830239, 1798734254137, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777240, 'pod.validated', 'join', NULL, NULL, 0, '[23]', 'done', 0, 0, 0, NULL, 1798734254137, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (16777241, 'pod.return', 'handover', NULL, NULL, 0, '[24]', 'done', 1, 0, 1, 1798734254137, 1798734265934, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554432, 'compute.survey', 'check', 'p002-c01', NULL, 0, '[]', 'done', 1, 0, 0, 1798734645829, 1798734671904, NULL, NULL, '', '', '{"entries HGX_FW_GPU_SXM_*":8E0,"entries HGX_FW_NVSwitch_*":4E0}');
INSERT INTO podwave.steps VALUES (33554433, 'compute.before', 'check', 'p002-c01', NULL, 2000, '[]', 'done', 1, 0, 0, 1798734671904, 1798734683332, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554434, 'pod.before', 'check', NULL, NULL, 3000, '[]', 'done', 1, 0, 0, 1798734671904, 1798734693417, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554435, 'compute.check', 'stage', 'p002-c01', 0, 0, '[2]', 'done', 1, 0, 0, 1798734693417, 1798734700669, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554436, 'compute.check', 'stage', 'p002-c01', 1, 0, '[2]', 'done', 1, 0, 0, 1798734693417, 1798734700669, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554437, 'pod.admitted', 'join', NULL, NULL, 0, '[1,3,4]', 'done', 0, 0, 0, NULL, 1798734700669, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554438, 'pod.drain', 'handover', NULL, NULL, 0, '[5]', 'done', 1, 0, 1, 1798734700669, 1798734706445, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554439, 'pod.empty', 'handover', NULL, NULL, 0, '[6]', 'running', 1, 0, 0, 1798734706445, NULL, 1804005106445, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554440, 'pod.ready', 'check', NULL, NULL, 3000, '[7]', 'waiting', 0, 0, 0, NULL, NULL, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554441, 'pod.baseline', 'check', NULL, NULL, 180000, '[8]', 'waiting', 0, 0, 0, NULL, NULL, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554442, 'compute.install', 'install', 'p002-c01', 0, 420000, '[7,9]', 'waiting', 0, 0, 0, NULL, NULL, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554443, 'compute.install', 'install', 'p002-c01', 1, 660000, '[10]', 'waiting', 0, 0, 0, NULL, NULL, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554444, 'compute.driver', 'install', 'p002-c01', 2, 300000, '[7,9]', 'waiting', 0, 0, 0, NULL, NULL, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554445, 'compute.shutdown', 'activate', 'p002-c01', NULL, 60000, '[10,11,12]', 'waiting', 0, 0, 0, NULL, NULL, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554446, 'compute.bmc_restart', 'activate', 'p002-c01', NULL, 180000, '[13]', 'waiting', 0, 0, 0, NULL, NULL, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554447, 'compute.boot', 'activate', 'p002-c01', NULL, 420000, '[14]', 'waiting', 0, 0, 0, NULL, NULL, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554448, 'compute.gpus', 'activate', 'p002-c01', NULL, 60000, '[15]', 'waiting', 0, 0, 0, NULL, NULL, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554449, 'compute.versions', 'check', 'p002-c01', NULL, 2000, '[16]', 'waiting', 0, 0, 0, NULL, NULL, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554450, 'compute.fabric_manager', 'check', 'p002-c01', NULL, 1000, '[17]', 'waiting', 0, 0, 0, NULL, NULL, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554451, 'compute.health', 'check', 'p002-c01', NULL, 120000, '[18]', 'waiting', 0, 0, 0, NULL, NULL, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554452, 'compute.link_state', 'check', 'p002-c01', NULL, 1000, '[19]', 'waiting', 0, 0, 0, NULL, NULL, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554453, 'pod.bandwidth', 'check', NULL, NULL, 180000, '[7,20]', 'waiting', 0, 0, 0, NULL, NULL, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554454, 'compute.links', 'check', 'p002-c01', NULL, 1000, '[7,21]', 'waiting', 0, 0, 0, NULL, NULL, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554455, 'compute.stress', 'check', 'p002-c01', NULL, 420000, '[22]', 'waiting', 0, 0, 0, NULL, NULL, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554456, 'pod.validated', 'join', NULL, NULL, 0, '[23]', 'waiting', 0, 0, 0, NULL, NULL, NULL, NULL, '', '', '');
INSERT INTO podwave.steps VALUES (33554457, 'pod.return', 'handover', NULL, NULL, 0, '[24]', 'waiting', 0, 0, 0, NULL, NULL, NULL, NULL, '', '', '');

INSERT INTO podwave.verdicts VALUES (1, 1798731316619, 1, 'before', 'compute.before', 'hgx-h100', 'p001', 'p001-c01', '1413831305104', 'pass', '', '8 GPUs healthy, 0 tests passed', '[["gpus",8E0,8E0,8E0],["gpu0.uncorrected_errors",0E0,null,0E0],["gpu0.remapped_rows",0E0],["gpu0.lifetime_uncorrected_errors",0E0],["gpu1.uncorrected_errors",0E0,null,0E0],["gpu1.remapped_rows",0E0],["gpu1.lifetime_uncorrected_errors",0E0],["gpu2.uncorrected_errors",0E0,null,0E0],["gpu2.remapped_rows",0E0],["gpu2.lifetime_uncorrected_errors",0E0],["gpu3.uncorrected_errors",0E0,null,0E0],["gpu3.remapped_rows",0E0],["gpu3.lifetime_uncorrected_errors",0E0],["gpu4.uncorrected_errors",0E0,null,0E0],["gpu4.remapped_rows",0E0],["gpu4.lifetime_uncorrected_errors",0E0],["gpu5.uncorrected_errors",0E0,null,0E0],["gpu5.remapped_rows",0E0],["gpu5.lifetime_uncorrected_errors",0E0],["gpu6.uncorrected_errors",0E0,null,0E0],["gpu6.remapped_rows",0E0],["gpu6.lifetime_uncorrected_errors",0E0],["gpu7.uncorrected_errors",0E0,null,0E0],["gpu7.remapped_rows",0E0],["gpu7.lifetime_uncorrected_errors",0E0],["host.corrected_errors",0E0],["host.uncorrected_errors",0E0,null,0E0],["driver.serious_faults",0E0,null,0E0],["driver.other_faults",0E0]]', 0, 0, 0, NULL, '\x28b52ffd602005950c0036d74421304fab03336b44b22f97b6fe4b09ea9f31444a91d2fa89836614f4106960400fe639003a003d00f0cd79bab626545b4456d89b66bd33724b46a9ee9a5c2e3a8a5dee99e3c2a99a23f3d5eed1c5196c09b359d2c39f1529697b9d5663cd81ca08cac377e29e95d92c889dfd7bb1c05c64facc48f516b75ccb79599693583de592adb6b1c49a40779adca51ac65e6745c23b579a62a35bb4c0c602521f0723c4b1f41f539834b2d9ca383028201810681c87dddf9d0e8ad8e55df3a282a2467291c4064589a2e4d09eaaaa87d39b20d7e3389192c2d8e4ae8d89248d04213900a68433aef24502f621fb905decc8bbeca791fe36e70ce9a71155ca90b4392f00ba499956c611c1da83c2a58c6c16da87cde99932207082098c551d70a2e52474dd1a5a2c585334bb82324743a242448f42190d15023d32ca5928ad6888e70035a0958b11721c76532527b53ad60e441901a540808a0c6e0733e20055046319408b8f29c64b264cefa134029a972f295d8cd48b48c3406d84615e16aac653404a05508da6f10c40eef08147d1b27b51');
INSERT INTO podwave.verdicts VALUES (2, 1798731325584, 1, 'before', 'pod.before', 'hgx-h100', 'p001', '', '', 'pass', '', 'no alarm among 6 sensors of 1 device', '[["alarms",0E0,null,0E0],["unread_devices",0E0,null,0E0],["sensors",6E0,1E0]]', NULL, NULL, NULL, NULL, '\x28b52ffd2014a10000362072656164696e6773206f6e203120424d430a');
INSERT INTO podwave.verdicts VALUES (3, 1798731342150, 1, 'before', 'pod.ready', 'hgx-h100', 'p001', '', '', 'pass', '', 'no alarm among 6 sensors of 1 device', '[["alarms",0E0,null,0E0],["unread_devices",0E0,null,0E0],["sensors",6E0,1E0]]', NULL, NULL, NULL, NULL, '\x28b52ffd2014a10000362072656164696e6773206f6e203120424d430a');
INSERT INTO podwave.verdicts VALUES (4, 1798731527462, 1, 'performance', 'pod.baseline', 'hgx-h100', 'p001', '', '', 'pass', '', '470.0 GB/s among 8 GPUs', '[["gpus",8E0],["bus_gigabytes_per_second",4.7E2]]', NULL, NULL, NULL, NULL, '\x28b52ffd60e40465100096e36625f08e6cc692c08222fc7b9869ce2216f9aebd554fec270a08c186ca3006de531c16259e7a015c0059006100cd043dce34499074959cc5635ed9f0da699039dc8a7293689833cbee36cf379c22df10e9ea3dd9a41621259d25b7080c8b4b6bf32d279d53ee59f3aade9ba3747b35bed96daf42312cbef7ecb64bcbde75bcf08937d751995ddc0001bb1b791faee4c15ded9f74c9b1d06f5d0bef6b1ddd20ef4fccc8f0cc52a5e4a290d694795587998559764a428b1b653835e9c545ebc222c5904289ef6e034dd54d72d75a976db172a34acea2623822487a164e6992ab15313bd9459974ab3057aada557fa5a26031bbfe356ac9ed979a05c7cd8e4ae4c55599655e4b49c4b437a18febe8cc3245502439bb911d8f63821c486a76233fcd3339d091e06ee466a366821374101e053f202bbd0b0b1e3020307848186297824b4901cbc22c6ff44cfd4b70d655b166acae5d3585626066395078a7aeb2c322c5d59a1dad9ed0b94e6166d97703367a3e82022447f38f3441e71fbeb3ae468a4da4c7e1484ff4c0e67f11784018dfa81da351b92933894946e3c13838205083ccaa35c09841e236eeb06a086eafbf4a381c69080c3638cc02836e207c058c04c6300ed91a326a8115295618ba10662c0cd852be204ddf8bad25b996a6be84598470359b084aab6fc22822dc9a4984d2ac91c714299c9a8524dc6dff853f9b09124925c85dcccd45d051');
INSERT INTO podwave.verdicts VALUES (5, 1798733486802, 1, 'versions', 'compute.versions', 'hgx-h100', 'p001', 'p001-c01', '1413831305104', 'pass', '', 'compute.motherboard runs 24.09.17, 01.05.03; compute.hmc runs HGX-22.10-1-rc67, 96.00.A5.00.01, 96.10.57.00.01, 2.53; compute.driver runs 580.126.20', '[["components_confirmed",3E0,3E0]]', NULL, NULL, NULL, NULL, '\x');
INSERT INTO podwave.verdicts VALUES (6, 1798733494306, 1, 'health', 'compute.fabric_manager', 'hgx-h100', 'p001', 'p001-c01', '1413831305104', 'pass', '', '2 checks passed', '[]', NULL, NULL, NULL, NULL, '\x28b52ffd600d00d50500520b262350899b03008a561e4b67ca50c89590e7ad4ddbece8f7b4378821de6c1f604d666282306959888560ae0a398361909ae3c9c017e6ba6dfc4f2818b433dfd0e3eb260d72eef6f51efcad04e10acd93708186a0713c5f380dc79318eb8ddc8d29d412f628f54a5a0e4b7160d61200f0c521ffce0bd28318f646a51edf95947a21f932a2dc0bf950c98de3fb468e3415e4bb48231bc10678250b003184b47087aa68b480c9ab9a05ed305e67be560dde79a59e52efb15906');
INSERT INTO podwave.verdicts VALUES (7, 1798733620779, 1, 'health', 'compute.health', 'hgx-h100', 'p001', 'p001-c01', '1413831305104', 'pass', '', '8 GPUs healthy, 3 tests passed', '[["gpus",8E0,8E0,8E0],["gpu0.uncorrected_errors",0E0,null,0E0],["gpu0.remapped_rows",0E0],["gpu0.lifetime_uncorrected_errors",0E0],["gpu1.uncorrected_errors",0E0,null,0E0],["gpu1.remapped_rows",0E0],["gpu1.lifetime_uncorrected_errors",0E0],["gpu2.uncorrected_errors",0E0,null,0E0],["gpu2.remapped_rows",0E0],["gpu2.lifetime_uncorrected_errors",0E0],["gpu3.uncorrected_errors",0E0,null,0E0],["gpu3.remapped_rows",0E0],["gpu3.lifetime_uncorrected_errors",0E0],["gpu4.uncorrected_errors",0E0,null,0E0],["gpu4.remapped_rows",0E0],["gpu4.lifetime_uncorrected_errors",0E0],["gpu5.uncorrected_errors",0E0,null,0E0],["gpu5.remapped_rows",0E0],["gpu5.lifetime_uncorrected_errors",0E0],["gpu6.uncorrected_errors",0E0,null,0E0],["gpu6.remapped_rows",0E0],["gpu6.lifetime_uncorrected_errors",0E0],["gpu7.uncorrected_errors",0E0,null,0E0],["gpu7.remapped_rows",0E0],["gpu7.lifetime_uncorrected_errors",0E0],["host.corrected_errors",0E0],["host.uncorrected_errors",0E0,null,0E0],["driver.serious_faults",0E0,null,0E0],["driver.other_faults",0E0]]', 0, 0, 0, NULL, '\x28b52ffd60130fed1600566979250091e801d03f2bd342b996452c8445961edaac9c9da5cf73f700fed1674a944455d5106a426c0073006c001349e46117bbb70786d8ebb777660ec40f3e103f18318e78506088a93aa914590f5ff654bd29336eda34de623a43dcb149c62f3b5a73a29ac2105b7ca180d81bd229f53717bdf7f3056207dfa7941aa46c830202852f8e0b66234b99951a7c0ba3e4de3a8ec17e9d1de1ef236ca39f84079592188b76cd609885d199061face43e1cd7c54f3369260c71c58c9d483310791aa74080217efdaebf292b2774da124bbb8294c21788dbb7d7be23b3ca55b90806042692c8c32e472289703b58f5bb2ad05172c26f54ea970c169db1e3a36d815d95eb02b1455b8cd5a30ac1804007df229d160cb372c2772db26857d3358d2a25b1d7afdb6d24bc695abca9e59bd8a87f939a4a529b2a9ad76fef8d83b4a259b0aee0bbd6b89cde9a462fbbeac831dc9c1c93247cb2a9a67582cda2718d49a3d714d5625336b59fdff404bf4db36a289d4ed6c6e9a4b41be73a4f85388f03390e80fab24e17b58304b8087111e2da6b48ec77cb210e71cb21dbec02b3545309601db316df87a3f2e0c4cab696871aeb2de1b46df9b52639291c92777c2b999daffa3e0806042692c8e368e9dece558865afbf272a4e84658fb3e14c8765ce32c7b15e77771d95bb5ca85151a546268882320a5290b4017002098ad1d83c1288c1400c442884c2400c222044a88890100121045121214242f0e6a8afcd13748e266bfcb5c2a247acd92f1ee56824960444a148132ecb0d96089e45fdd60a4414e72bf2d40529d1453c0acd94bc41edf58e67542d75204a01e93253fa12ceaaaaf467b36f12cea3232152a26ab931e48690f44d4ad1567553a328a123e710a39af1c41bf071aceefb88aa330a82f8701a8b056f88326d9ae7340b5f76234fd011e4b47e03e2e9b6b9647ec72a1e1ead04938458d9c99509906408c27287cace39598855d44cf1d28aa04a608ec19c771341011daa0b09f066bd22415305');
INSERT INTO podwave.verdicts VALUES (8, 1798733624682, 1, 'links', 'compute.link_state', 'hgx-h100', 'p001', 'p001-c01', '1413831305104', 'pass', '', '18 links on each of 8 GPUs at 26.562 GB/s; their counters are noted', '[["gpus",8E0,8E0,8E0],["gpu0.links_at_full_speed",1.8E1,1.8E1],["gpu1.links_at_full_speed",1.8E1,1.8E1],["gpu2.links_at_full_speed",1.8E1,1.8E1],["gpu3.links_at_full_speed",1.8E1,1.8E1],["gpu4.links_at_full_speed",1.8E1,1.8E1],["gpu5.links_at_full_speed",1.8E1,1.8E1],["gpu6.links_at_full_speed",1.8E1,1.8E1],["gpu7.links_at_full_speed",1.8E1,1.8E1]]', NULL, NULL, NULL, NULL, '\x28b52ffd60e410c50d00865c5221408dda50854c71390adfd4794bbce09389a7c3eb93a490d032ad68b13a0a045f17520044004100049b90711082912420c062e0b9a676cb9f214eb5eccbc37825b76e3eeea7fa7d46200e641c3c221101540a0d046c384ee33908010d1e070f8605641c8c401c0b4a22042389a06050224149972c120a0603028fe5698cb9d75cadb35abc5f6befd4a42a17f5295d5bcd7d7ebc964f8a5db1fe5d8beaf47d956da5932a2d9badffa86a8a300271208410428835ef529510a5a0e1c0b42bc9d0eaecb3386b9f6d4eb1457a96ed257f392bfbffa463dac9daf36e764b795aefcdaef7e5d2d632bdbb5ccc563e4ea8d1336d7d65ee7043ddb2f972ba25b174160e072b13065de358f1870a521a576126268f158da398bc6b70611c9b49d338740f15ac8860260d0ba7ac6b1fad7d8b939da4e95c59eeff273f56eba9e655c8dd3e653d277931cbe5f80629202043894e61074b85a1b0e83d0acbf751588814852515282c0e87c232b72838063b28a8fc1738597dc9cbcbea4b5e5e521ff2f2527dc8cb4bea435e5e521ff2f272a94f39a49ed531338a94ad1c19858dad8818e5c25602ac3e1ff389ef3ee613dff9984fdc3f3d897306');
INSERT INTO podwave.verdicts VALUES (9, 1798733812741, 1, 'links', 'pod.bandwidth', 'hgx-h100', 'p001', '', '', 'pass', '', '470.0 GB/s among 8 GPUs', '[["gpus",8E0,8E0,8E0],["bus_gigabytes_per_second",4.7E2,3E2]]', NULL, NULL, NULL, NULL, '\x28b52ffd60e4045d100096a36625f08e6cc692c08222fc7b9869ce2216f9aebd554fec270a08c186ca3006de531c16259e7a015b0059006100cd043dce34499074959cc5635ed9f0da699039dc8a7293689833cbee36cf379c22df10e9ea3dd9a41621259d25b7080c8b4b6bf32d279d53ee59f3aade9ba3747b35bed96daf42312cbef7ecb64bcbde9d5ef8c49beba8cc2e6e80bb1b791faee4c15ded9f74c9b1d06f5d0bef6b1ddd20ef4fccc8f0cc52a5e4a290d694795587998559764a428b1b653835e9c545ebc222c5904289ef6e034dd54d72d75a976db172a34acea2623822487a164e6992ab15313bd9459974ab3057aada557fa5a26031bbfe356ac9ed979a05c7cd8e4ae4c55599655e4b49c4b437a18febe8cc3245502439bb911d8f63821c486a76233fcd3339d091e06ee466a366821374101e053f202bbd0b0b1e3020307848186297824b4901cbc22c6ff44cfd4b70d655b166acae5d3585626066395078a7aeb2c322c5d59a1dad9ed0b94e6166d97703367a3e82022447f38f3441e71fbeb3ae468a4da4c7e1484ff4c0e67f11784018dfa81da351b92933894946e3c13838205083ccaa35c09841e236eeb06a086eafbf4a381c69080c3638cc02836e207c058c04c6300ed91a326a8115295618ba10662c0cd852be204ddf8bad25b996a6be84598470359b084aab6fc22822dc9a4984d2ac91c714299c9a8524dc6dff853f9b09124925c85dcccd45d051');
INSERT INTO podwave.verdicts VALUES (10, 1798733817123, 1, 'links', 'compute.links', 'hgx-h100', 'p001', 'p001-c01', '1413831305104', 'pass', '', '18 links on each of 8 GPUs at 26.562 GB/s; no counter climbed', '[["gpus",8E0,8E0,8E0],["gpu0.links_at_full_speed",1.8E1,1.8E1],["gpu1.links_at_full_speed",1.8E1,1.8E1],["gpu2.links_at_full_speed",1.8E1,1.8E1],["gpu3.links_at_full_speed",1.8E1,1.8E1],["gpu4.links_at_full_speed",1.8E1,1.8E1],["gpu5.links_at_full_speed",1.8E1,1.8E1],["gpu6.links_at_full_speed",1.8E1,1.8E1],["gpu7.links_at_full_speed",1.8E1,1.8E1],["gpu0.link_counters_climb",0E0,null,0E0],["gpu1.link_counters_climb",0E0,null,0E0],["gpu2.link_counters_climb",0E0,null,0E0],["gpu3.link_counters_climb",0E0,null,0E0],["gpu4.link_counters_climb",0E0,null,0E0],["gpu5.link_counters_climb",0E0,null,0E0],["gpu6.link_counters_climb",0E0,null,0E0],["gpu7.link_counters_climb",0E0,null,0E0]]', NULL, NULL, NULL, NULL, '\x28b52ffd60e410c50d00865c5221408dda50854c71390adfd4794bbce09389a7c3eb93a490d032ad68b13a0a045f17520044004100049b90711082912420c062e0b9a676cb9f214eb5eccbc37825b76e3eeea7fa7d46200e641c3c221101540a0d046c384ee33908010d1e070f8605641c8c401c0b4a22042389a06050224149972c120a0603028fe5698cb9d75cadb35abc5f6befd4a42a17f5295d5bcd7d7ebc964f8a5db1fe5d8beaf47d956da5932a2d9badffa86a8a300271208410428835ef529510a5a0e1c0b42bc9d0eaecb3386b9f6d4eb1457a96ed257f392bfbffa463dac9daf36e764b795aefcdaef7e5d2d632bdbb5ccc563e4ea8d1336d7d65ee7043ddb2f972ba25b174160e072b13065de358f1870a521a576126268f158da398bc6b70611c9b49d338740f15ac8860260d0ba7ac6b1fad7d8b939da4e95c59eeff273f56eba9e655c8dd3e653d277931cbe5f80629202043894e61074b85a1b0e83d0acbf751588814852515282c0e87c232b72838063b28a8fc1738597dc9cbcbea4b5e5e521ff2f2527dc8cb4bea435e5e521ff2f272a94f39a49ed531338a94ad1c19858dad8818e5c25602ac3e1ff389ef3ee613dff9984fdc3f3d897306');
INSERT INTO podwave.verdicts VALUES (11, 1798734254137, 1, 'stress', 'compute.stress', 'hgx-h100', 'p001', 'p001-c01', '1413831305104', 'pass', '', 'every GPU held 700 W or more and pulsed by about 35%, with no alarm; 525 W is the least', '[["alarms",0E0,null,0E0],["unread_devices",0E0,null,0E0],["sensors",6E0,1E0],["gpu0.sustained_watts",7E2,5.25E2],["gpu0.lowest_crest_watts",7E2,5.25E2],["gpu0.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu1.sustained_watts",7E2,5.25E2],["gpu1.lowest_crest_watts",7E2,5.25E2],["gpu1.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu2.sustained_watts",7E2,5.25E2],["gpu2.lowest_crest_watts",7E2,5.25E2],["gpu2.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu3.sustained_watts",7E2,5.25E2],["gpu3.lowest_crest_watts",7E2,5.25E2],["gpu3.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu4.sustained_watts",7E2,5.25E2],["gpu4.lowest_crest_watts",7E2,5.25E2],["gpu4.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu5.sustained_watts",7E2,5.25E2],["gpu5.lowest_crest_watts",7E2,5.25E2],["gpu5.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu6.sustained_watts",7E2,5.25E2],["gpu6.lowest_crest_watts",7E2,5.25E2],["gpu6.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1],["gpu7.sustained_watts",7E2,5.25E2],["gpu7.lowest_crest_watts",7E2,5.25E2],["gpu7.pulse_depth_percent",3.5E1,2.4999999999999996E1,4.499999999999999E1]]', NULL, NULL, NULL, 5600, '\x28b52ffd605e31151f00a6b59d25108de8014ed4668a4ce5c06284e836a8eae2cc413ccdb6eb379224c93028971411005080bb950097009600db73e312b5d52d25457521a9b6c12f75886d2baeffdac91f62bb65ba38b290f453d56fe3b856da01a68cf0b9b6d09533e70c8333e630369d610b89ae22ba8ab88421e2bea0e8e8b12995f143d3f84bd0ec00dd0aae153c6968a2547e880d55201c9d7fdf0a4790be58d3cfd0be4f79484b44788aa06ba96d293b39f92b78c2507cbdf6514da4c692bf9a681ab7946ea8ad96721d2091a57cbd48b4febc13988be452f12c4ba614556948326584cf35e6b2b4a608eb59bada74ebc5b06755db9e552dc42c050483f5ac4985b30459b6ddf7a74a7f5eccfa4c2bfb01ebf5aca7e865d6be4f59f03479c87a966555449ea5df662cfda6d1aa785664b7c657a216e20706059055b108606c3e98838f8beda6b9aad0d6bf05becafb51bf82a78942da3a013e693ca2f1fafba54c034fb13ba24e85e6baa87f2dddbad28cd63cd7b4c6c1f18fb907e7648b1cde3f433be008c65368a5e209c3c14e8c4c290cdf3472fee2ead334e0683c47c3391acde1c4089dc2f9c1f1f6fdda35ad3873187b1a7b1acc15100c3ce30784c5e5b29a031db89e4559cc62ce91ae39ac11d7b3eaefe8f743fc62abf32f787e8acd9055f12cba69a5fba9c5482e92cb94113ed7980b7bcfad0f8b8203026f7eb16be9da4a3fbb94113ed7a68cf03908a9c279ebad3f475346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f85c635346f81ca46001811ca881ac2322222241419224590ed1062243238d7312e870180442100284411084004108140204411002d652245141b2d401805f7160a46f8d6d1bd65856b1006f18b2653cc09229b97ba5089af7083778fb15f06723b58298bc520f1bbed2cd79dbebf9caebebf3d6d7f2f6b6d7f395d7d7e7adafe5ed6dafe72bafafcf5b5fcbdbdb5ecf575e5faf5a06745b987a3262efaf0e3c18fe22f3cdff2c9d939535a67a644a9ea36d78a670ee427e7278e15d1bee1b1ea5fe9e4282ddf70bf0f9808463fb7ae5a4d691720b61901cd906db8e8231c494c6b4f6e42d44d200f62faf804c9301c94fe19e39b81d5948d3c7fe0c58f5e00eabf3cb02d139227645b5175741dd351cf53151a0ae0c76a8f97400c2b2d1f220334921e80bff377981684090c0662a763da57e91e93d42f50ba4daeb7a2fb75c57ccfbe489e53e305f1d849803821be2b474d0667e897a24e8c058d2b59be3199439cdc17d86b066e440d43dd5e86ba9931f35');
INSERT INTO podwave.verdicts VALUES (12, 1798734265934, 1, 'performance', '', 'hgx-h100', '', '', '', 'undecided', '', '0.0% slower over 1 pod; too few to rule out any loss', '[["pods",1E0],["loss_percent",0E0]]', NULL, NULL, NULL, NULL, '\x');
INSERT INTO podwave.verdicts VALUES (13, 1798734265934, 1, 'interruptions', '', 'hgx-h100', '', '', '', 'undecided', '', 'no interruption has counted yet; no increase is ruled out; no untouched pod is left to compare with', '[["on_updated",0E0],["expected_on_updated",0E0],["on_untouched",0E0],["e_value",1E0],["highest_e_value",1E0,null,4E1]]', NULL, NULL, NULL, NULL, '\x');
INSERT INTO podwave.verdicts VALUES (14, 1798734265934, 1, 'performance', '', 'hgx-h100', '', '', '', 'undecided', '', '0.0% slower over 1 pod; too few to rule out any loss', '[["pods",1E0],["loss_percent",0E0]]', NULL, NULL, NULL, NULL, '\x');
INSERT INTO podwave.verdicts VALUES (15, 1798734265934, 1, 'interruptions', '', 'hgx-h100', '', '', '', 'undecided', '', 'no interruption has counted yet; no increase is ruled out; no untouched pod is left to compare with', '[["on_updated",0E0],["expected_on_updated",0E0],["on_untouched",0E0],["e_value",1E0],["highest_e_value",1E0,null,4E1]]', NULL, NULL, NULL, NULL, '\x');
INSERT INTO podwave.verdicts VALUES (16, 1798734683332, 2, 'before', 'compute.before', 'hgx-h100', 'p002', 'p002-c01', '1162135813607', 'pass', '', '8 GPUs healthy, 0 tests passed', '[["gpus",8E0,8E0,8E0],["gpu0.uncorrected_errors",0E0,null,0E0],["gpu0.remapped_rows",0E0],["gpu0.lifetime_uncorrected_errors",0E0],["gpu1.uncorrected_errors",0E0,null,0E0],["gpu1.remapped_rows",0E0],["gpu1.lifetime_uncorrected_errors",0E0],["gpu2.uncorrected_errors",0E0,null,0E0],["gpu2.remapped_rows",0E0],["gpu2.lifetime_uncorrected_errors",0E0],["gpu3.uncorrected_errors",0E0,null,0E0],["gpu3.remapped_rows",0E0],["gpu3.lifetime_uncorrected_errors",0E0],["gpu4.uncorrected_errors",0E0,null,0E0],["gpu4.remapped_rows",0E0],["gpu4.lifetime_uncorrected_errors",0E0],["gpu5.uncorrected_errors",0E0,null,0E0],["gpu5.remapped_rows",0E0],["gpu5.lifetime_uncorrected_errors",0E0],["gpu6.uncorrected_errors",0E0,null,0E0],["gpu6.remapped_rows",0E0],["gpu6.lifetime_uncorrected_errors",0E0],["gpu7.uncorrected_errors",0E0,null,0E0],["gpu7.remapped_rows",0E0],["gpu7.lifetime_uncorrected_errors",0E0],["host.corrected_errors",0E0],["host.uncorrected_errors",0E0,null,0E0],["driver.serious_faults",0E0,null,0E0],["driver.other_faults",0E0]]', 0, 0, 0, NULL, '\x28b52ffd602005950c0036d74421304fab03336b44b22f97b6fe4b09ea9f31444a91d2fa89836614f4106960400fe639003a003d00f0cd79bab626545b4456d89b66bd33724b46a9ee9a5c2e3a8a5dee99e3c2a99a23f3d5eed1c5196c09b359d2c39f1529697b9d5663cd81ca08cac377e29e95d92c889dfd7bb1c05c64facc48f516b75ccb79599693583de592adb6b1c49a40779adca51ac65e6745c23b579a62a35bb4c0c602521f0723c4b1f41f539834b2d9ca383028201810681c87dddf9d0e8ad8e55df3a282a2467291c4064589a2e4d09eaaaa87d39b20d7e3389192c2d8e4ae8d89248d04213900a68433aef24502f621fb905decc8bbeca791fe36e70ce9a71155ca90b4392f00ba499956c611c1da83c2a58c6c16da87cde99932207082098c551d70a2e52474dd1a5a2c585334bb82324743a242448f42190d15023d32ca5928ad6888e70035a0958b11721c76532527b53ad60e441901a540808a0c6e0733e20055046319408b8f29c64b264cefa134029a972f295d8cd48b48c3406d84615e16aac653404a05508da6f10c40eef08147d1b27b51');
INSERT INTO podwave.verdicts VALUES (17, 1798734693417, 2, 'before', 'pod.before', 'hgx-h100', 'p002', '', '', 'pass', '', 'no alarm among 6 sensors of 1 device', '[["alarms",0E0,null,0E0],["unread_devices",0E0,null,0E0],["sensors",6E0,1E0]]', NULL, NULL, NULL, NULL, '\x28b52ffd2014a10000362072656164696e6773206f6e203120424d430a');

INSERT INTO podwave.visits VALUES (1, 1, 0, 'update', 1798731299090, 1, NULL, 1798734265934, '[]', '[]');
INSERT INTO podwave.visits VALUES (2, 2, 0, 'update', 1798734645829, 1, NULL, NULL, '[]', '[]');

SELECT pg_catalog.setval('podwave.controller_starts_at_seq', 1798734642442, false);

SELECT pg_catalog.setval('podwave.errands_id_seq', 1, false);

SELECT pg_catalog.setval('podwave.events_id_seq', 65, false);

SELECT pg_catalog.setval('podwave.interruptions_rowid_seq', 1, false);

SELECT pg_catalog.setval('podwave.inventories_id_seq', 3, false);

SELECT pg_catalog.setval('podwave.members_id_seq', 1, false);

SELECT pg_catalog.setval('podwave.planned_versions_rowid_seq', 28, true);

SELECT pg_catalog.setval('podwave.plans_rollout_seq', 3, false);

SELECT pg_catalog.setval('podwave.quarantines_rowid_seq', 1, false);

SELECT pg_catalog.setval('podwave.reports_id_seq', 1, false);

SELECT pg_catalog.setval('podwave.requests_id_seq', 5, false);

SELECT pg_catalog.setval('podwave.restraints_rowid_seq', 1, false);

SELECT pg_catalog.setval('podwave.rollouts_id_seq', 3, false);

SELECT pg_catalog.setval('podwave.sightings_id_seq', 5, false);

SELECT pg_catalog.setval('podwave.site_id_seq', 2, false);

SELECT pg_catalog.setval('podwave.steps_id_seq', 33554458, false);

SELECT pg_catalog.setval('podwave.verdicts_id_seq', 18, false);

SELECT pg_catalog.setval('podwave.visits_id_seq', 3, false);

SELECT pg_catalog.setval('podwave.workload_id_seq', 1, false);

ALTER TABLE ONLY podwave.actions
    ADD CONSTRAINT actions_pkey PRIMARY KEY (id);

ALTER TABLE ONLY podwave.baselines
    ADD CONSTRAINT baselines_pkey PRIMARY KEY (pod, component, rollout);

ALTER TABLE ONLY podwave.claims
    ADD CONSTRAINT claims_pkey PRIMARY KEY (pod, area);

ALTER TABLE ONLY podwave.component_entries
    ADD CONSTRAINT component_entries_pkey PRIMARY KEY (platform, component, pattern);

ALTER TABLE ONLY podwave.controller_starts
    ADD CONSTRAINT controller_starts_pkey PRIMARY KEY (at);

ALTER TABLE ONLY podwave.devices
    ADD CONSTRAINT devices_pkey PRIMARY KEY (name, pod);

ALTER TABLE ONLY podwave.errands
    ADD CONSTRAINT errands_pkey PRIMARY KEY (id);

ALTER TABLE ONLY podwave.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);

ALTER TABLE ONLY podwave.fleet_files
    ADD CONSTRAINT fleet_files_pkey PRIMARY KEY (path);

ALTER TABLE ONLY podwave.halts
    ADD CONSTRAINT halts_pkey PRIMARY KEY (rollout, number);

ALTER TABLE ONLY podwave.image_pieces
    ADD CONSTRAINT image_pieces_pkey PRIMARY KEY (sha256, number);

ALTER TABLE ONLY podwave.interruption_log
    ADD CONSTRAINT interruption_log_pkey PRIMARY KEY (at, device);

ALTER TABLE ONLY podwave.interruptions
    ADD CONSTRAINT interruptions_rollout_device_key UNIQUE (rollout, device);

ALTER TABLE ONLY podwave.inventories
    ADD CONSTRAINT inventories_pkey PRIMARY KEY (id);

ALTER TABLE ONLY podwave.labels
    ADD CONSTRAINT labels_pkey PRIMARY KEY (pod, key, value);

ALTER TABLE ONLY podwave.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (id);

ALTER TABLE ONLY podwave.overrides
    ADD CONSTRAINT overrides_pkey PRIMARY KEY (rollout, gate);

ALTER TABLE ONLY podwave.pins
    ADD CONSTRAINT pins_pkey PRIMARY KEY (address);

ALTER TABLE ONLY podwave.planned_changes
    ADD CONSTRAINT planned_changes_pkey PRIMARY KEY (rollout, change);

ALTER TABLE ONLY podwave.planned_pods
    ADD CONSTRAINT planned_pods_pkey PRIMARY KEY (rollout, "position");

ALTER TABLE ONLY podwave.planned_waves
    ADD CONSTRAINT planned_waves_pkey PRIMARY KEY (rollout, wave);

ALTER TABLE ONLY podwave.plans
    ADD CONSTRAINT plans_digest_key UNIQUE (digest);

ALTER TABLE ONLY podwave.plans
    ADD CONSTRAINT plans_name_key UNIQUE (name);

ALTER TABLE ONLY podwave.plans
    ADD CONSTRAINT plans_pkey PRIMARY KEY (rollout);

ALTER TABLE ONLY podwave.platform_aliases
    ADD CONSTRAINT platform_aliases_pkey PRIMARY KEY (platform, alias);

ALTER TABLE ONLY podwave.pods
    ADD CONSTRAINT pods_pkey PRIMARY KEY (name);

ALTER TABLE ONLY podwave.reports
    ADD CONSTRAINT reports_pkey PRIMARY KEY (id);

ALTER TABLE ONLY podwave.requests
    ADD CONSTRAINT requests_pkey PRIMARY KEY (id);

ALTER TABLE ONLY podwave.restraints
    ADD CONSTRAINT restraints_pkey PRIMARY KEY (kind, pod);

ALTER TABLE ONLY podwave.rollout_pods
    ADD CONSTRAINT rollout_pods_pkey PRIMARY KEY (rollout, "position");

ALTER TABLE ONLY podwave.rollouts
    ADD CONSTRAINT rollouts_pkey PRIMARY KEY (id);

ALTER TABLE ONLY podwave.sightings
    ADD CONSTRAINT sightings_pkey PRIMARY KEY (id);

ALTER TABLE ONLY podwave.site
    ADD CONSTRAINT site_pkey PRIMARY KEY (id);

ALTER TABLE ONLY podwave.steps
    ADD CONSTRAINT steps_pkey PRIMARY KEY (id);

ALTER TABLE ONLY podwave.verdicts
    ADD CONSTRAINT verdicts_pkey PRIMARY KEY (id);

ALTER TABLE ONLY podwave.visits
    ADD CONSTRAINT visits_pkey PRIMARY KEY (id);

ALTER TABLE ONLY podwave.workload
    ADD CONSTRAINT workload_pkey PRIMARY KEY (id);

CREATE INDEX actions_by_pod ON podwave.actions USING btree (pod);

CREATE INDEX claims_by_owner ON podwave.claims USING btree (owner);

CREATE INDEX claims_with_news ON podwave.claims USING btree (area) WHERE has_news;

CREATE INDEX devices_by_pod ON podwave.devices USING btree (pod);

CREATE INDEX events_by_pod ON podwave.events USING btree (pod);

CREATE INDEX events_by_time ON podwave.events USING btree (at);

CREATE INDEX headlines ON podwave.events USING btree (id) WHERE ((kind <> 'intent'::text) AND (kind <> 'step'::text) AND (kind <> 'verdict'::text) AND (kind <> 'seen'::text));

CREATE INDEX inventories_by_content ON podwave.inventories USING hash (entries);

CREATE INDEX memory_readings ON podwave.verdicts USING btree (id, at, rollout, serial, device, remapped_rows, uncorrected_errors, host_errors) WHERE (COALESCE(remapped_rows, uncorrected_errors, host_errors) IS NOT NULL);

CREATE UNIQUE INDEX one_leader ON podwave.members USING btree (area) WHERE ((area = ''::text) AND (NOT has_lapsed));

CREATE INDEX open_requests ON podwave.requests USING btree (id) WHERE (done_at IS NULL);

CREATE INDEX open_visits ON podwave.visits USING btree (id) WHERE (closed_at IS NULL);

CREATE INDEX planned_pods_by_pod ON podwave.planned_pods USING btree (pod);

CREATE INDEX planned_versions_by_change ON podwave.planned_versions USING btree (rollout, change);

CREATE INDEX sightings_by_device ON podwave.sightings USING btree (device, id);

CREATE INDEX sightings_by_serial ON podwave.sightings USING btree (serial) WHERE (serial <> ''::text);

CREATE INDEX stress_readings ON podwave.verdicts USING btree (rollout, at, pod, held_watts) WHERE (held_watts IS NOT NULL);

CREATE INDEX unended_members ON podwave.members USING btree (id) WHERE (ending IS NULL);

CREATE INDEX verdicts_by_device ON podwave.verdicts USING btree (device) WHERE (device <> ''::text);

CREATE INDEX verdicts_by_pod ON podwave.verdicts USING btree (pod) WHERE (device = ''::text);

CREATE INDEX verdicts_by_rollout ON podwave.verdicts USING btree (rollout);

CREATE INDEX visits_by_pod ON podwave.visits USING btree (rollout, "position");

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON podwave.events FOR EACH STATEMENT EXECUTE FUNCTION podwave.refuse_change();

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON podwave.plans FOR EACH STATEMENT EXECUTE FUNCTION podwave.refuse_change();

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON podwave.verdicts FOR EACH STATEMENT EXECUTE FUNCTION podwave.refuse_change();

CREATE TRIGGER applied_by_login BEFORE INSERT ON podwave.plans FOR EACH ROW WHEN (((new.applied_by <> SESSION_USER) AND (NOT has_table_privilege(('podwave.plans'::regclass)::oid, 'TRIGGER'::text)))) EXECUTE FUNCTION podwave.refuse_plan();

CREATE TRIGGER asked_by_login BEFORE INSERT ON podwave.requests FOR EACH ROW EXECUTE FUNCTION podwave.check_request();

CREATE TRIGGER written_by_login BEFORE INSERT ON podwave.events FOR EACH ROW WHEN ((NOT has_table_privilege(('podwave.rollouts'::regclass)::oid, 'INSERT'::text))) EXECUTE FUNCTION podwave.check_event();

ALTER TABLE ONLY podwave.requests
    ADD CONSTRAINT requests_rollout_fkey FOREIGN KEY (rollout) REFERENCES podwave.plans(rollout);

ALTER TABLE ONLY podwave.rollouts
    ADD CONSTRAINT rollouts_id_fkey FOREIGN KEY (id) REFERENCES podwave.plans(rollout);

ALTER TABLE ONLY podwave.sightings
    ADD CONSTRAINT sightings_inventory_fkey FOREIGN KEY (inventory) REFERENCES podwave.inventories(id);

